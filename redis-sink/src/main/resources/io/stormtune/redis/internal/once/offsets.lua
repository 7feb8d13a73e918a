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
local partitions = {}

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

-- Looks up the chunks of one partition, and prepares the fields that record them.
local function lookUpPartition(hash, window, at, block, found)
  local count, fields = tonumber(ARGV[at]), {'floor', 'top', 'latest', 'before', 'remade'}
  for i = 1, count do
    fields[5 + i] = ARGV[at + 5 * i - 4]
  end
  local stored = call('HMGET', hash, unpack(fields))
  local floor, top, before, remade = tonumber(stored[1]) or 0, tonumber(stored[2]), stored[4], stored[5]
  local newest = tonumber(stored[3]) or NEVER
  -- A call lists a partition's chunks in rising order.
  local highest = tonumber(fields[5 + count])
  local newFloor = math.max(floor, highest - window)
  local update, n, newestText, newestNow = {}, 0, nil, newest
  for i = 1, count do
    local field, number = ARGV[at + 1], tonumber(ARGV[at + 1])
    local latest, words, masks, chunk = tonumber(ARGV[at + 3]), ARGV[at + 4], ARGV[at + 5], stored[5 + i]
    local nextBlock = block + #words
    if remade or number < floor then
      for each = block, nextBlock - 1 do
        found(each, -1, remade and NEVER or newest, floor)
      end
    else
      if latest > newestNow then
        newestText, newestNow = ARGV[at + 3], latest
      end
      -- A topic that was made again may begin with offsets that are not on record. They would raise
      -- the chunk's timestamp and hide the rest, so the chunk as it was before a pause is kept too.
      if before and struct.unpack('>d', before) == number then
        merge(sub(before, 9), latest, words, masks, block, found)
      end
      if chunk then
        if ARGV[at + 2] - struct.unpack('>d', chunk) > PAUSE then
          update[n + 1], update[n + 2], n = 'before', struct.pack('>d', number) .. chunk, n + 2
        end
        latest, words, masks = merge(chunk, latest, words, masks, block, found)
      end
      if number >= newFloor then
        local full = #words == WORDS and not find(masks, '[^\255]')
        chunk = struct.pack('>d', latest) .. (full and '' or words .. masks)
        update[n + 1], update[n + 2], n = field, chunk, n + 2
      end
    end
    at, block = at + 5, nextBlock
  end
  if newestText then
    update[n + 1], update[n + 2], n = 'latest', newestText, n + 2
  end
  if not top or highest > top then
    update[n + 1], update[n + 2], n = 'top', fields[5 + count], n + 2
  end
  if not top or newFloor > floor then
    update[n + 1], update[n + 2] = 'floor', string.format('%d', newFloor)
  end
  partitions[#partitions + 1] = {hash, update, floor, math.min(newFloor - 1, top or -1)}
  return at + 1, block
end

local function lookUp(key, at, found)
  local window, block = tonumber(ARGV[at]), 0
  at = at + 1
  while ARGV[at] ~= '0' do
    at, block = lookUpPartition(KEYS[key], window, at, block, found)
    key = key + 1
  end
  return key, at + 1, 0
end

-- WAIT covers only what came before this connection's last write. Without one, a replay could be
-- acked while no replica has the original.
local function touch()
  call('HSET', partitions[1][1], 'floor', string.format('%d', partitions[1][3]))
end

local function record()
  for i = 1, #partitions do
    local hash, update, firstForgotten, lastForgotten = unpack(partitions[i])
    for number = firstForgotten, lastForgotten do
      call('HDEL', hash, string.format('%d', number))
    end
    for from = 1, #update, 2000 do
      call('HSET', hash, unpack(update, from, math.min(#update, from + 1999)))
    end
  end
end
