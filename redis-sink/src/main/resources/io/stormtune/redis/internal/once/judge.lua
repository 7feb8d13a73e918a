-- Makes a judge, which foresees the errors of commands that are shown to it in order, and changes
-- no key but the scratch key. A command's arguments are ARGV[from] to ARGV[to]. Most calls need no
-- judge, and a script builds its tables and functions anew in each call.
--
-- refuse(position, error) is told of each error. lone says that the commands are one tuple's.
local function newJudge(scratch, lone, refuse)
  local TYPE_OF = {
    INCRBY = 'string', INCRBYFLOAT = 'string', SETBIT = 'string', PFADD = 'string',
    HSET = 'hash', HSETNX = 'hash', HDEL = 'hash', HINCRBY = 'hash', HINCRBYFLOAT = 'hash',
    SADD = 'set', SREM = 'set', ZADD = 'zset', ZINCRBY = 'zset', ZREM = 'zset', GEOADD = 'zset',
    LPUSH = 'list', RPUSH = 'list', LTRIM = 'list', XADD = 'stream',
  }
  local REMOVES = {HDEL = true, SREM = true, ZREM = true, LTRIM = true}
  local COUNTS = {INCRBY = true, HINCRBY = true, INCRBYFLOAT = true, HINCRBYFLOAT = true}

  -- What the commands so far will have left under each key: its type, and the values that they
  -- set, by field. A string's value has the field ''. A replaced key has no other values.
  local shadows = {}

  local function shadowOf(target)
    shadows[target] = shadows[target] or {type = call('TYPE', target).ok, values = {}}
    return shadows[target]
  end

  -- Returns what a field of a hash will hold, or false.
  local function fieldOf(target, field)
    local shadow = shadowOf(target)
    local value = shadow.type == 'hash' and shadow.values[field]
    if value == nil and not shadow.replaced then
      value = try('HGET', target, field)
    end
    return type(value) == 'string' and value
  end

  -- Lets Redis itself try an increment, on a copy of the value.
  local function checkCounter(name, target, shadow, field, increment)
    local reply
    if TYPE_OF[name] == 'hash' then
      call('HSET', scratch, '', fieldOf(target, field) or '0')
      reply, shadow.values[field] = try(name, scratch, '', increment), call('HGET', scratch, '')
    else
      local value = shadow.values[field]
      call('SET', scratch, value or not shadow.replaced and call('GET', target) or '0')
      reply, shadow.values[field] = try(name, scratch, increment), call('GET', scratch)
    end
    call('UNLINK', scratch)
    return errorIn(reply)
  end

  local function check(name, target, from, to)
    if name == 'SET' and from < to and ARGV[from + 1] == 'NX' and shadowOf(target).type ~= 'none' then
      return shadowOf(target).shrunk and 'the key may be empty by then' or nil
    elseif name == 'SET' or name == 'DEL' then
      local value = name == 'SET' and ARGV[from]
      shadows[target] = {type = value and 'string' or 'none', replaced = true, values = {[''] = value}}
      return nil
    end
    local shadow, problem = shadowOf(target), nil
    if shadow.type ~= TYPE_OF[name] and shadow.type ~= 'none' then
      return 'WRONGTYPE Operation against a key holding the wrong kind of value'
    elseif COUNTS[name] then
      problem = checkCounter(name, target, shadow, from < to and ARGV[from] or '', ARGV[to])
    elseif name == 'HSETNX' then
      shadow.values[ARGV[from]] = fieldOf(target, ARGV[from]) or ARGV[to]
    elseif name == 'HSET' or name == 'HDEL' then
      for i = from, to, name == 'HSET' and 2 or 1 do
        shadow.values[ARGV[i]] = name == 'HSET' and ARGV[i + 1]
      end
    elseif name == 'PFADD' and shadow.type == 'string' and not shadow.sketch then
      -- Without elements, PFADD only checks the key.
      if shadow.values[''] or type(try('PFADD', target)) == 'table' then
        return 'WRONGTYPE Key is not a valid HyperLogLog string value.'
      end
    end
    if name == 'PFADD' or name == 'SETBIT' then
      shadow.values[''], shadow.sketch = 'not a number', name == 'PFADD'
    end
    if REMOVES[name] then
      shadow.shrunk = true
    elseif not problem then
      shadow.type = TYPE_OF[name]
    end
    return problem
  end

  -- A shadow cannot tell whether a removal has emptied a key, or what bits make of a string. When
  -- that decides a lone tuple's fate, its commands on the key are tried on a copy at the end.
  local judge, stepsOn, doubtful = {}, {}, {}

  function judge.show(name, target, from, to, position)
    local problem = check(name, target, from, to)
    if lone then
      local steps, shadow = stepsOn[target] or {}, shadows[target]
      stepsOn[target], steps[#steps + 1] = steps, {name, from, to, position}
      if problem and #steps > 1 and (shadow.shrunk or shadow.type == 'string') then
        doubtful[target] = true
      end
    end
    if problem and not doubtful[target] then
      refuse(position, problem)
    end
  end

  -- Shows a versioned write as the plain ones that it will make.
  function judge.showIfNewer(name, target, versions, from, to, position)
    local plain = name == 'SETIFNEWER' and 'SET' or 'HSET'
    for at = from, to, 3 do
      local field, last, exists = '', at, shadowOf(target).type ~= 'none'
      if plain == 'HSET' then
        field, last, exists = ARGV[at], at + 1, fieldOf(target, ARGV[at])
      end
      local stored, version = fieldOf(versions, field), ARGV[last + 1]
      if not (exists and stored and isBelow(version, stored)) then
        judge.show(plain, target, at, last, position)
        shadowOf(versions).type, shadowOf(versions).values[field] = 'hash', version
      end
    end
  end

  function judge.finish()
    for target in pairs(doubtful) do
      call('COPY', target, scratch, 'REPLACE')
      for _, step in ipairs(stepsOn[target]) do
        local problem = errorIn(try(step[1], scratch, unpack(ARGV, step[2], step[3])))
        if problem then
          refuse(step[4], problem)
        end
      end
      call('UNLINK', scratch)
    end
  end

  return judge
end
