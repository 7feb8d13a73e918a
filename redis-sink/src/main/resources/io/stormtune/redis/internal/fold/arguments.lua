-- The start of each script that SlotScript calls: it undoes the packing of keys and arguments.
--
-- The last argument is -1 if nothing is packed. Otherwise the arguments before it are MessagePack
-- arrays, which hold the real arguments and then that many more keys.
local KEYS, ARGV, unpack, tonumber, type = KEYS, ARGV, unpack, tonumber, type
local call, try = redis.call, redis.pcall
local declaredKeys, packedKeys = #KEYS, tonumber(table.remove(ARGV))

if packedKeys >= 0 then
  local words = cmsgpack.unpack(ARGV[1])
  local count = #words
  for i = 2, #ARGV do
    for _, word in ipairs(cmsgpack.unpack(ARGV[i])) do
      count = count + 1
      words[count] = word
    end
  end
  for i = 1, packedKeys do
    local at = count - packedKeys + i
    KEYS[declaredKeys + i], words[at] = words[at], nil
  end
  ARGV = words
end

-- Returns the message, if a reply from try is an error.
local function errorIn(reply)
  return type(reply) == 'table' and reply.err or nil
end
