-- The record of oncePerOffset. See once.lua for what a record must offer.
--
-- Its keys: the hash of each partition
-- Its arguments: the window, in chunks; for each partition: n, and for each of n chunks its number,
--   the earliest and the latest timestamp, a byte for each word and four for each mask; then 0
--
-- A stored chunk is its latest timestamp (8 bytes), the numbers of its words (a byte each) and
-- their masks (4 bytes each). A full chunk is the timestamp alone.
local RECORD_NEEDS = 'HMGET 2 HSET 3 HDEL 2'
local band, bor, sub, find = bit.band, bit.bor, string.sub, string.find
local WORDS, PAUSE, NEVER = 256, 1000, -2 ^ 62
local partitions, window = {}, nil

-- Returns a stored chunk's timestamp, words and masks. A full chunk has no words to list.
local function decode(chunk)
  local n = (#chunk - 8) / 5
  return struct.unpack('>d', chunk), n > 0 and sub(chunk, 9, 8 + n), sub(chunk, 9 + n)
end

-- Reports which offsets of a call's chunk are in a stored one, and returns that with them added.
local function merge(stored, latest, words, masks, block, found)
  local storedLatest, storedWords, storedMasks = decode(stored)
  for i = 1, #words do
    local word, mask = sub(words, i, i), sub(masks, 4 * i - 3, 4 * i)
    local at = storedWords and find(storedWords, word, 1, true)
    if storedWords and not at then
      storedWords, storedMasks = storedWords .. word, storedMasks .. mask
    else
      local wanted = struct.unpack('>i4', mask)
      local bits = at and struct.unpack('>i4', storedMasks, 4 * at - 3) or -1
      if band(wanted, bits) ~= 0 then
        found(block + i - 1, band(wanted, bits), storedLatest, 0)
      else
        storedMasks = sub(storedMasks, 1, 4 * at - 4) .. struct.pack('>i4', bor(wanted, bits))
          .. sub(storedMasks, 4 * at + 1)
      end
    end
  end
  return math.max(latest, storedLatest), storedWords or '', storedMasks
end

local function lookUpPartition(hash, at, block, found)
  local floor, top, newest, before, remade =
    unpack(call('HMGET', hash, 'floor', 'top', 'latest', 'before', 'remade'))
  floor, top, newest = tonumber(floor) or 0, tonumber(top), tonumber(newest) or NEVER
  local partition = {hash = hash, floor = floor, top = top, highest = top or 0, latest = newest}
  local update = {}
  for _ = 1, tonumber(ARGV[at]) do
    local field, number, earliest = ARGV[at + 1], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
    local latest, words, masks = tonumber(ARGV[at + 3]), ARGV[at + 4], ARGV[at + 5]
    local nextBlock = block + #words
    if remade or number < floor then
      for i = block, nextBlock - 1 do
        found(i, -1, remade and NEVER or newest, floor)
      end
    else
      -- A topic that was made again may begin with offsets that are not on record. They would raise
      -- the chunk's timestamp and hide the rest, so the chunk as it was before a pause is kept too.
      if before and struct.unpack('>d', before) == number then
        merge(sub(before, 9), latest, words, masks, block, found)
      end
      local stored = call('HGET', hash, field)
      if stored then
        if earliest - struct.unpack('>d', stored) > PAUSE then
          partition.before = struct.pack('>d', number) .. stored
        end
        latest, words, masks = merge(stored, latest, words, masks, block, found)
      end
      local full = #words == WORDS and not find(masks, '[^\255]')
      update[#update + 1] = {field, struct.pack('>d', latest) .. (full and '' or words .. masks)}
      partition.highest = math.max(partition.highest, number)
      partition.latest = math.max(partition.latest, latest)
    end
    at, block = at + 5, nextBlock
  end
  partition.update, partitions[#partitions + 1] = update, partition
  return at + 1, block
end

local function lookUp(key, at, found)
  local block, known = 0, false
  local function note(...)
    known = true
    found(...)
  end
  window, at = tonumber(ARGV[at]), at + 1
  while ARGV[at] ~= '0' do
    at, block = lookUpPartition(KEYS[key], at, block, note)
    key = key + 1
  end
  if known then
    -- WAIT covers only what was written before this connection's last write. Without one, a replay
    -- could be acked while no replica has the original.
    call('HSET', partitions[1].hash, 'floor', string.format('%d', partitions[1].floor))
  end
  return key, at + 1, 0
end

local function record()
  for _, p in ipairs(partitions) do
    local floor = math.max(p.floor, p.highest - window)
    for number = p.floor, math.min(floor - 1, p.top or -1) do
      call('HDEL', p.hash, string.format('%d', number))
    end
    for _, chunk in ipairs(p.update) do
      if tonumber(chunk[1]) >= floor then
        call('HSET', p.hash, chunk[1], chunk[2])
      end
    end
    if p.before then
      call('HSET', p.hash, 'before', p.before)
    end
    call('HSET', p.hash, 'floor', string.format('%d', floor), 'top', string.format('%d', p.highest),
      'latest', string.format('%.0f', p.latest))
  end
end
