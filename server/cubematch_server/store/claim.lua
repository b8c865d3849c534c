-- Change when records are due, each only if its present time is in a range. A node claims work by
-- moving its time ahead, so that no other node finds it due.
--
-- KEYS, one a record: its shard's due set.
-- ARGV, four a record:
--   record     its key
--   earliest   the least time that it may have now
--   latest     the greatest
--   due        its new time; '0' for never
--
-- Returns, for each record, 1 if its time was changed, and otherwise 0.

local replies = {}

for i, due_set in ipairs(KEYS) do
  local at = 4 * (i - 1)
  local record, due = ARGV[at + 1], ARGV[at + 4]
  -- In a slot that is moving away, reading a set that this call has emptied is an error.
  local was = tonumber(redis.pcall('ZSCORE', due_set, record) or '')

  if not was or was < tonumber(ARGV[at + 2]) or was > tonumber(ARGV[at + 3]) then
    replies[i] = 0
  else
    if due == '0' then
      redis.call('ZREM', due_set, record)
    else
      redis.call('ZADD', due_set, due, record)
    end
    replies[i] = 1
  end
end

return replies
