-- The record of oncePerId. See once.lua for what a record must offer.
--
-- Its keys: the clock; the new and the old hash of each group of ids
-- Its arguments: the retention in ms; 1 to hold the clock; how many fields a hash may keep for
--   longer than the retention; for each group of ids: n, n fields, n masks; then 0
-- Its figure: for how many ms of running time nothing has been forgotten
local RECORD_NEEDS = 'TIME 0 HMGET 2 HSET 3 PEXPIRE 2 RENAME 2'
local band, bor = bit.band, bit.bor
local groups = {}

-- Release 0.1.0 gave each key a TTL, and noted in the field 'renewed' when.
local function dropTtl(key, renewed)
  if renewed and tonumber(renewed) ~= 0 then
    if errorIn(try('PERSIST', key)) then
      -- An ACL that was written for 0.1.0 may deny PERSIST. A century does as well.
      call('PEXPIRE', key, '3153600000000')
    end
    call('HSET', key, 'renewed', '0')
    return true
  end
end

-- The clock counts the time in which the sink writes, so a pause ages nothing.
local function tick(clock, retention, held)
  local time = call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local running, seen, renewed, forgotten =
    unpack(call('HMGET', clock, 'running', 'seen', 'renewed', 'forgotten'))
  running = tonumber(running) or 0
  if seen and not held then
    running = running + math.max(0, math.min(now - seen, 1000, math.floor(retention / 10)))
  end
  if dropTtl(clock, renewed) then
    forgotten = math.max(0, running - retention)
    call('HSET', clock, 'forgotten', forgotten)
  end
  -- Redis is slow to print a Lua number.
  call('HSET', clock, 'running', string.format('%d', running), 'seen', string.format('%d', now))
  return running, tonumber(forgotten) or 0
end

local function lookUp(key, at, found, importing)
  local clock, retention, room = KEYS[key], tonumber(ARGV[at]), tonumber(ARGV[at + 2])
  local running, forgotten = tick(clock, retention, ARGV[at + 1] == '1')
  local blocks = 0
  key, at = key + 1, at + 3
  while ARGV[at] ~= '0' do
    local n, new, old = tonumber(ARGV[at]), KEYS[key], KEYS[key + 1]
    local inNew = call('HMGET', new, 'born', 'renewed', 'size', unpack(ARGV, at + 1, at + n))
    local inOld = call('HMGET', old, 'born', 'renewed', 'size', unpack(ARGV, at + 1, at + n))
    local born, size = tonumber(inNew[1]), tonumber(inNew[3]) or 0
    dropTtl(new, inNew[2])
    dropTtl(old, inOld[2])
    if born and running - born >= retention and size >= room and not importing then
      if call('UNLINK', old) == 1 and born > forgotten then
        forgotten = born
        call('HSET', clock, 'forgotten', forgotten)
      end
      call('RENAME', new, old)
      inNew, inOld, born, size = {}, inNew, nil, 0
    end
    if not born then
      -- Redis searches a small hash from end to end. A long value makes a busy one a table at once.
      call('HSET', new, 'born', running, 'renewed', string.rep('0', n > 4 and 65 or 1))
    end
    local update, grown = {}, size
    for i = 1, n do
      local field, mask, newBits, oldBits = ARGV[at + i], ARGV[at + n + i], inNew[i + 3], inOld[i + 3]
      if newBits or oldBits then
        local seen = band(mask, bor(newBits or 0, oldBits or 0))
        if seen ~= 0 then
          found(blocks + i - 1, seen, 0, 0)
          -- An id that is still being replayed must not be forgotten.
          if band(seen, newBits or 0) ~= seen then
            size = newBits and size or size + 1
            call('HSET', new, field, bor(seen, newBits or 0), 'size', size)
          end
        end
        mask = string.format('%d', bor(mask, newBits or 0))
      end
      update[2 * i - 1], update[2 * i], grown = field, mask, newBits and grown or grown + 1
    end
    update[2 * n + 1], update[2 * n + 2] = 'size', string.format('%d', grown)
    groups[#groups + 1] = {new, update}
    key, at, blocks = key + 2, at + 1 + 2 * n, blocks + n
  end
  return key, at + 1, running - forgotten
end

-- Each call writes the clock anyway.
local function touch() end

local function record()
  for _, group in ipairs(groups) do
    call('HSET', group[1], unpack(group[2]))
  end
end
