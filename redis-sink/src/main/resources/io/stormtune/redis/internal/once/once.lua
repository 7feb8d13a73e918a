-- Applies commands and records their tuples, or does neither.
--
-- The record, ids.lua or offsets.lua, comes before this. It offers:
--   RECORD_NEEDS: the commands that it calls, each with its number of arguments
--   lookUp(key, at, found, importing), which reads its keys from KEYS[key] on and its arguments from
--     ARGV[at] on, and returns where each end and a figure for a gauge. For each block of 32 tuples
--     of which some are not new, it calls found(block, their bits, latest timestamp, floor).
--   record(), which adds the tuples that were looked up
--   touch(), which makes sure that a call that applies nothing still writes something
--
-- KEYS: a scratch key; the record's keys; the keys of each command but PUBLISH
-- ARGV: 1 to check the ACL;
--       how to keep errors from leaving half a call applied:
--         if a key is revisited, 'judge' for several tuples and 'lone' for one;
--         otherwise 'undo' if each tuple has one write, an integer increment, and 'check' if not;
--       the record's arguments;
--       for each stretch of commands: the name, how many, how many arguments each, the arguments
--
-- The answer is a word, the figure and details. Blocks and commands are counted from 0.
--   known, and what found was told: nothing was applied
--   unstaged: a staged value is gone or may not be renamed, and nothing was applied
--   refused, and pairs of a command and the error that it would meet: nothing was applied
--   applied, and such pairs for errors that no check foresaw
local scratch, find = KEYS[1], string.find

local function setStaged(target, staged, at)
  call('RENAME', staged, target)
  setTtl(target, ARGV[at])
end

-- The writes that are no commands of Redis's. Each has two keys.
local OWN = {SETIFNEWER = setIfNewer, HSETIFNEWER = hsetIfNewer, SETSTAGED = setStaged}

-- A node that is importing the slot refuses a command with several keys, if one is missing.
local importing = declaredKeys == 1
local undoes = ARGV[2] == 'undo'
local judgesAll = ARGV[2] ~= 'check' or importing

local function denied(name, ...)
  if not redis.acl_check_cmd(name, ...) then
    return redis.error_reply('NOPERM the sink needs ' .. name .. ', which the ACL denies')
  end
end

local function deniedAmong(needs, target)
  for name, count in string.gmatch(needs, '(%u+) (%d)') do
    local denial = denied(name, unpack({target, target, target}, 1, tonumber(count)))
    if denial then
      return denial
    end
  end
end

-- A right that goes missing later stops the script too, but Redis's own error does not name it.
local denial = ARGV[1] == '1'
  and deniedAmong(RECORD_NEEDS .. ' TYPE 1 EXISTS 1 GET 1 MGET 1 SET 2 HGET 2 COPY 2 UNLINK 1', scratch)
-- Redis has checked the declared keys against the ACL before it started the script.
for i = declaredKeys + 1, #KEYS do
  denial = denial or denied('UNLINK', KEYS[i])
end
if denial then
  return denial
end

-- Step 1: look the tuples up.
local answer = {'known', 0}

local function tell(...)
  for _, detail in ipairs({...}) do
    answer[#answer + 1] = detail
  end
end

local firstKey, firstStretch, figure = lookUp(2, 3, tell, importing)
answer[2] = figure
if #answer > 2 then
  touch()
  return answer
end

-- Step 2: foresee every error, since a script that fails halfway keeps what it has written.
local key, at, index, judge = firstKey, firstStretch, 0, nil
answer[1] = 'refused'

local function show(name, i, width)
  judge = judge or newJudge(scratch, ARGV[2] == 'lone', tell)
  local from, to = at + i * width, at + (i + 1) * width - 1
  if not OWN[name] then
    judge.show(name, KEYS[key + i], from, to, index + i)
  elseif judgesAll then
    judge.showIfNewer(name, KEYS[key + 2 * i], KEYS[key + 2 * i + 1], from, to, index + i)
  elseif name == 'HSETIFNEWER' then
    judge.show('HSET', KEYS[key + 2 * i], from, from + 1, index + i)
  end
end

-- Reads, in one call, the counters of a stretch from its i-th command on. Returns their values,
-- and whether a missing one may be a key of another type.
local function readCounters(i, count, width)
  local last = math.min(count, i + 1000) - 1
  if width == 1 then
    local values, found = call('MGET', unpack(KEYS, key + i, key + last)), 0
    for j = 1, #values do
      found = values[j] and found + 1 or found
    end
    return values, found < #values and call('EXISTS', unpack(KEYS, key + i, key + last)) > found
  end
  local target, fields = KEYS[key + i], {}
  while i <= last and KEYS[key + i] == target do
    fields[#fields + 1], i = ARGV[at + 2 * i], i + 1
  end
  local values = try('HMGET', target, unpack(fields))
  return values.err and {false} or values, values.err
end

-- Troubles the judge only with increments that are not plainly safe.
local function checkCounters(name, count, width, whole)
  local i = 0
  while i < count do
    local values, suspect = readCounters(i, count, width)
    for j = 1, #values do
      local value, increment, safe = values[j], ARGV[at + (i + 1) * width - 1], nil
      if whole then
        safe = #increment < 18
          and (not value or (#value < 18 and find(value, '^%-?[1-9]%d*$')) or value == '0')
      else
        safe = math.abs(increment) < 1e300
          and (not value or (#value < 100 and find(value, '^%-?%d+%.?%d*$')))
      end
      if not safe or (suspect and not value) then
        show(name, i, width)
      end
      i = i + 1
    end
  end
end

while ARGV[at] do
  local name, count, width = ARGV[at], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  at = at + 3
  if name == 'PUBLISH' then
    for i = 0, count - 1 do
      denial = denial or denied(name, ARGV[at + i * width], '')
    end
  elseif name == 'SETSTAGED' then
    local staged = {}
    for i = 1, count do
      staged[i] = KEYS[key + 2 * i - 1]
    end
    if deniedAmong('RENAME 2 PEXPIRE 2 PERSIST 1', KEYS[key]) or call('EXISTS', unpack(staged)) < count then
      return {'unstaged', figure}
    end
  elseif OWN[name] then
    denial = deniedAmong('SET 2 HSET 3 HEXISTS 2 PTTL 1 PEXPIRE 2 PERSIST 1', KEYS[key])
  else
    denial = denied(name, KEYS[key], unpack(ARGV, at, at + width - 1))
  end
  if denial then
    return denial
  end
  local whole = name == 'INCRBY' or name == 'HINCRBY'
  local neverFails = name == 'SET' or name == 'DEL' or name == 'SETIFNEWER' or name == 'SETSTAGED'
  if undoes then
    -- Reading a counter costs half as much as adding to it, and errors are rare.
  elseif not judgesAll and (whole or name == 'INCRBYFLOAT' or name == 'HINCRBYFLOAT') then
    checkCounters(name, count, width, whole)
  elseif name ~= 'PEXPIRE' and name ~= 'PUBLISH' and (judgesAll or not neverFails) then
    for i = 0, count - 1 do
      show(name, i, width)
    end
  end
  key = key + count * (name == 'PUBLISH' and 0 or OWN[name] and 2 or 1)
  at, index = at + count * width, index + count
end
if judge then
  judge.finish()
end
if #answer > 2 then
  return answer
end

-- Step 3: apply the commands, and record the tuples.
key, at, index, answer[1] = firstKey, firstStretch, 0, 'applied'
while ARGV[at] do
  local name, count, width = ARGV[at], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
  local own = OWN[name]
  at = at + 3
  for i = 0, count - 1 do
    local reply
    if own then
      reply, key = own(KEYS[key], KEYS[key + 1], at, at + width - 1), key + 2
    elseif width == 1 then
      reply, key = try(name, KEYS[key], ARGV[at]), key + 1
    elseif name == 'PUBLISH' then
      reply = try(name, ARGV[at], ARGV[at + 1])
    elseif width == 2 then
      reply, key = try(name, KEYS[key], ARGV[at], ARGV[at + 1]), key + 1
    else
      reply, key = try(name, KEYS[key], unpack(ARGV, at, at + width - 1)), key + 1
    end
    if type(reply) == 'table' and reply.err then
      tell(index + i, reply.err)
    end
    at = at + width
  end
  index = index + count
end

-- Takes back the increments that succeeded. A new counter stays, at 0: its tuples are innocent, and
-- come again in the next call.
local function undo()
  local failed = {}
  for i = 3, #answer, 2 do
    failed[answer[i]] = true
  end
  key, at, index, answer[1] = firstKey, firstStretch, 0, 'refused'
  while ARGV[at] do
    local name, count, width = ARGV[at], tonumber(ARGV[at + 1]), tonumber(ARGV[at + 2])
    at = at + 3
    for _ = 1, count do
      local last = at + width - 1
      if not failed[index] and ARGV[last] ~= '0' then
        ARGV[last] = string.match(ARGV[last], '^%-(.*)') or '-' .. ARGV[last]
        call(name, KEYS[key], unpack(ARGV, at, last))
      end
      key, at, index = key + 1, at + width, index + 1
    end
  end
end

-- After an unforeseen error nothing is recorded, or the failed tuple's replay would be skipped.
if #answer == 2 then
  record()
elseif undoes then
  undo()
end
return answer
