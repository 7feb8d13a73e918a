-- Makes versioned writes for atLeastOnce. It stops at the first error: those made can be repeated.
--
-- KEYS: each key, followed by the key of its versions
-- ARGV: for each key, 0 and the arguments of setIfNewer, or n and those of hsetIfNewer for n fields
local at = 1
for key = 1, #KEYS, 2 do
  local fields = tonumber(ARGV[at])
  if fields == 0 then
    setIfNewer(KEYS[key], KEYS[key + 1], at + 1)
    at = at + 4
  else
    local problem = hsetIfNewer(KEYS[key], KEYS[key + 1], at + 1, at + 3 * fields)
    if problem then
      return problem
    end
    at = at + 1 + 3 * fields
  end
end
return 1
