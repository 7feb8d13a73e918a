-- setIfNewer and hsetIfNewer. The versions of a key are in a hash of their own, by field; that of a
-- string has the field ''. A version counts only while its value exists.

-- Compares two longs in decimal. Above 2^53, Lua's numbers cannot tell neighbours apart.
local function isBelow(a, b)
  local x, y = tonumber(a), tonumber(b)
  if x ~= y or a == b then
    return x < y
  end
  return (#a < #b or (#a == #b and a < b)) ~= (x < 0)
end

-- Takes a TTL in ms, or none that is positive for a key that should not expire.
local function setTtl(key, ttl)
  if tonumber(ttl) > 0 then
    return call('PEXPIRE', key, ttl)
  end
  return call('PERSIST', key)
end

-- Takes the value, the version and the TTL or 0, from ARGV[at] on.
local function setIfNewer(target, versions, at)
  local value, version, ttl = ARGV[at], ARGV[at + 1], ARGV[at + 2]
  local stored = call('HGET', versions, '')
  if stored and isBelow(version, stored) and call('EXISTS', target) == 1 then
    return
  end
  if ttl == '0' then
    call('SET', target, value)
  else
    call('SET', target, value, 'PX', ttl)
  end
  call('HSET', versions, '', version)
  if stored or ttl ~= '0' then
    setTtl(versions, ttl)
  end
end

-- Takes a field, its value and its version, and so on, from ARGV[from] to ARGV[to]. Returns the
-- error if the key is no hash.
local function hsetIfNewer(target, versions, from, to)
  local fields, values, newer, n = {}, {}, {}, 0
  for at = from, to, 3 do
    fields[#fields + 1] = ARGV[at]
  end
  for i, stored in ipairs(call('HMGET', versions, unpack(fields))) do
    local field, at = fields[i], from + 3 * (i - 1)
    local version = ARGV[at + 2]
    if not (stored and isBelow(version, stored) and try('HEXISTS', target, field) == 1) then
      values[n + 1], values[n + 2] = field, ARGV[at + 1]
      newer[n + 1], newer[n + 2] = field, version
      n = n + 2
    end
  end
  if n > 0 then
    local reply = try('HSET', target, unpack(values))
    if errorIn(reply) then
      return reply
    end
    call('HSET', versions, unpack(newer))
    setTtl(versions, string.format('%d', call('PTTL', target)))
  end
end
