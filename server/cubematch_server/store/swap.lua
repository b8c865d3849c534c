-- Compare and set a batch of records, each one by itself.
--
-- KEYS, two a record: its key, and its shard's due set.
-- ARGV, five a record:
--   expected   the head (format and stamp) that the stored value must have; '' for no value
--   value      what to store; '' to delete
--   keep       for how many milliseconds
--   due        when the record next needs a node; '0' for never; '' for no change
--   channels   where to publish the key and the new value, separated by spaces. A shard's
--              channel that has no subscriber here gives way to its plain twin, which reaches
--              every member: the node may be a 0.1.0 one, or the slot may be on the move
--
-- Returns, for each record, 1 if it was written, or else the value that is there ('' for none).

local HEAD_END = '8' -- Text, since Redis is slow to make text of a number.
local BRACE = 123
local replies, never_due = {}, {}

for i = 1, #KEYS / 2 do
  local key, due_set = KEYS[2 * i - 1], KEYS[2 * i]
  local at = 5 * (i - 1)
  local value, due, channels = ARGV[at + 2], ARGV[at + 4], ARGV[at + 5]

  if redis.call('GETRANGE', key, '0', HEAD_END) ~= ARGV[at + 1] then
    replies[i] = redis.call('GET', key) or ''
  else
    if value == '' then
      redis.call('DEL', key)
    else
      redis.call('SET', key, value, 'PX', ARGV[at + 3])
    end
    if due == '0' then
      never_due[key] = due_set
    elseif due ~= '' then
      never_due[key] = nil
      redis.call('ZADD', due_set, due, key)
    end
    if channels ~= '' then
      for channel in string.gmatch(channels, '%S+') do
        local hint = key .. ' ' .. value
        if string.byte(channel, 4) ~= BRACE then
          redis.call('PUBLISH', channel, hint)
        elseif redis.call('SPUBLISH', channel, hint) == 0 then
          redis.call('PUBLISH', 'cm:' .. string.match(channel, '}:(.*)'), hint)
        end
      end
    end
    replies[i] = 1
  end
end

-- These go last. In a slot that is moving away, a set that has been emptied can't be touched again.
for key, due_set in pairs(never_due) do
  redis.pcall('ZREM', due_set, key)
end

return replies
