-- Make records due no later than a time. It never puts one off, so writers need no order.
--
-- KEYS, one a record: its shard's due set.
-- ARGV, two a record:
--   record   its key
--   due      the latest time that it may have
--
-- Returns 1 for each record.

local replies = {}

for i, due_set in ipairs(KEYS) do
  local record, due = ARGV[2 * i - 1], ARGV[2 * i]
  local was = redis.call('ZSCORE', due_set, record)

  if was and tonumber(was) < tonumber(due) then
    -- A whole number is no claim, so a job that read the older record can't put its time back.
    due = string.format('%.0f', math.floor(tonumber(was)))
  end
  redis.call('ZADD', due_set, due, record)
  replies[i] = 1
end

return replies
