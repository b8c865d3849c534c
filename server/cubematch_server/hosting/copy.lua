-- Read a batch of one shard's records, each with its times, at one moment.
-- A script can do that on a Redis that is full, which refuses even reads inside a MULTI.
--
-- KEYS: the shard's due set, and then the records' keys.
--
-- Returns, for each record that is still there: its key, its value, when it expires (-1 for never)
-- and when it is due (0 for never).

local records = {}

for i = 2, #KEYS do
  local key = KEYS[i]
  local value = redis.call('GET', key)
  if value then
    local due = redis.call('ZSCORE', KEYS[1], key) or 0
    records[#records + 1] = { key, value, redis.call('PEXPIRETIME', key), due }
  end
end

return records
