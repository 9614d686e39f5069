-- The review queue. Each call is atomic, so a batch is counted whole or not at all.
-- ARGV: an operation's name, the time, and the operation's arguments as JSON.

local META, ROWS, BY_POSTS, BY_GROWTH, BY_WORTH, SEEN, SEEN_BEFORE = unpack(KEYS)
local EXAMPLES, EXAMPLES_BEFORE, SOURCES, SOURCES_BEFORE = unpack(KEYS, 8)
-- A word's examples are pairs of a text and its source, which is a digest of the post's id.
-- SOURCES lists each as the source followed by the word's key, so that a deleted post's are one range.
local GENERATIONS = {[EXAMPLES] = SOURCES, [EXAMPLES_BEFORE] = SOURCES_BEFORE}
local now, args = tonumber(ARGV[2]), cjson.decode(ARGV[3])

local FORMAT = 1
local MAX_EXAMPLES = 5
local PERIOD, PERIODS_A_DAY = 4 * 3600, 6
local SEEN_BITS, SEEN_POSTS = 2 ^ 25, 1000000
local TEXT, SOURCE = 1, 2
local POSTS, CAPITALIZED, FIRST, LAST, DECIDED, COUNTS = 1, 2, 3, 4, 5, 6

local format = tonumber(redis.call('HGET', META, 'format')) or FORMAT
if format > FORMAT then
  return redis.error_reply('ERR the review queue has format ' .. format .. ', which needs a newer unslang')
end

local function period(time) return math.floor(time / PERIOD) end

-- A damaged value reads as a missing one, and is written afresh.
local function unpacked(value)
  if not value then return nil end
  local ok, result = pcall(cmsgpack.unpack, value)
  return ok and type(result) == 'table' and result or nil
end

local function row_of(key)
  local row = unpacked(redis.call('HGET', ROWS, key))
  return row and type(row[COUNTS]) == 'table' and row or nil
end

local function examples_of(hash, key)
  local examples = unpacked(redis.call('HGET', hash, key))
  return examples and type(examples[1]) == 'table' and examples or {}
end

-- Posts in each four-hour period of the last two days, newest first.
local function counts_now(row)
  local shift, counts = math.max(0, period(now) - period(row[LAST])), {}
  for i = 1, 2 * PERIODS_A_DAY do counts[i] = row[COUNTS][i - shift] or 0 end
  return counts
end

local function days(counts)
  local recent, earlier = 0, 0
  for i = 1, PERIODS_A_DAY do
    recent, earlier = recent + counts[i], earlier + counts[i + PERIODS_A_DAY]
  end
  return recent, earlier
end

-- Growth is the rise over the day before, in standard deviations, halved for each 12 hours of silence.
-- As a logarithm the halving is the same for every word, so a score needs no update while its word is quiet.
local function rank(key, row)
  local recent, earlier = days(row[COUNTS])
  local growth = math.max((recent - earlier) / math.sqrt(earlier + 1), 0.01)
  redis.call('ZADD', BY_POSTS, row[POSTS], key)
  redis.call('ZADD', BY_GROWTH, math.floor(1000 * (math.log(growth) / math.log(2) + period(row[LAST]) / 3)), key)
end

local function unrank(key)
  redis.call('ZREM', BY_POSTS, key)
  redis.call('ZREM', BY_GROWTH, key)
end

-- Two generations of a Bloom filter remember the last one to two million posts in 8 MB.
local function seen_before(fingerprint)
  local start, stride = tonumber(fingerprint:sub(1, 8), 16), tonumber(fingerprint:sub(9), 16)
  local set, get = {'BITFIELD', SEEN}, {'BITFIELD', SEEN_BEFORE}
  for i = 0, 5 do
    local bit = string.format('%d', (start + i * stride) % SEEN_BITS)
    set[4 * i + 3], set[4 * i + 4], set[4 * i + 5], set[4 * i + 6] = 'SET', 'u1', bit, '1'
    get[3 * i + 3], get[3 * i + 4], get[3 * i + 5] = 'GET', 'u1', bit
  end
  return math.min(unpack(redis.call(unpack(set)))) == 1 or math.min(unpack(redis.call(unpack(get)))) == 1
end

local function count(key, sightings)
  local row = row_of(key) or {0, 0, now, now, false, {}}
  local examples = examples_of(EXAMPLES, key)
  local had = #examples
  row[COUNTS] = counts_now(row)
  row[COUNTS][1] = row[COUNTS][1] + #sightings
  row[POSTS], row[LAST] = row[POSTS] + #sightings, math.max(now, row[LAST])
  for _, sighting in ipairs(sightings) do
    if sighting[2] then row[CAPITALIZED] = row[CAPITALIZED] + 1 end
    local wanted = args.example_seconds > 0 and #examples < MAX_EXAMPLES
    for _, example in ipairs(examples) do wanted = wanted and example[TEXT] ~= sighting[3] end
    if wanted then
      table.insert(examples, {sighting[3], sighting.source})
      redis.call('ZADD', SOURCES, 0, sighting.source .. key)
    end
  end
  redis.call('HSET', ROWS, key, cmsgpack.pack(row))
  if #examples > had then redis.call('HSET', EXAMPLES, key, cmsgpack.pack(examples)) end
  -- Each doubling of a word's posts is worth a day, so a flood of new words pushes out only its own kind.
  redis.call('ZADD', BY_WORTH, math.floor(row[LAST] + 86400 * math.log(row[POSTS]) / math.log(2)), key)
  if not row[DECIDED] then rank(key, row) end
end

local function evict()
  local excess = math.min(redis.call('ZCARD', BY_WORTH) - args.capacity, 100000)
  while excess > 0 do
    local keys = redis.call('ZRANGE', BY_WORTH, 0, math.min(excess, 1000) - 1)
    for _, set in ipairs({BY_WORTH, BY_POSTS, BY_GROWTH}) do redis.call('ZREM', set, unpack(keys)) end
    for hash, sources in pairs(GENERATIONS) do
      for _, key in ipairs(keys) do
        for _, example in ipairs(examples_of(hash, key)) do redis.call('ZREM', sources, example[SOURCE] .. key) end
      end
    end
    for _, hash in ipairs({ROWS, EXAMPLES, EXAMPLES_BEFORE}) do redis.call('HDEL', hash, unpack(keys)) end
    excess = excess - #keys
  end
end

-- Redis 7 can't expire a hash's fields, so examples go into two generations that expire whole.
local function turn_examples_over()
  local left = redis.call('TTL', EXAMPLES)
  if left >= 0 and left < args.example_seconds / 2 then
    redis.call('RENAME', EXAMPLES, EXAMPLES_BEFORE)
    if redis.call('EXISTS', SOURCES) == 1 then redis.call('RENAME', SOURCES, SOURCES_BEFORE) end
  end
end

local function limit_examples()
  for _, key in ipairs({EXAMPLES, EXAMPLES_BEFORE, SOURCES, SOURCES_BEFORE}) do
    local left = redis.call('TTL', key)
    if left < 0 or left >= args.example_seconds then redis.call('EXPIRE', key, args.example_seconds) end
  end
end

local operations = {}

function operations.add()
  redis.call('HSET', META, 'format', FORMAT)
  for _, lang in ipairs(args.languages) do redis.call('HSET', META, 'lang:' .. lang, 1) end
  for _, filter in ipairs({SEEN, SEEN_BEFORE}) do redis.call('SETBIT', filter, SEEN_BITS, 0) end
  turn_examples_over()
  local words, fresh = {}, 0
  for index, post in ipairs(args.posts) do
    if not seen_before(post[1]) then
      fresh = fresh + 1
      for _, sighting in ipairs(post[2]) do
        sighting.source = args.sources[index] or ''
        words[sighting[1]] = words[sighting[1]] or {}
        table.insert(words[sighting[1]], sighting)
      end
    end
  end
  for key, sightings in pairs(words) do count(key, sightings) end
  limit_examples()
  evict()
  if redis.call('HINCRBY', META, 'seen', fresh) >= SEEN_POSTS then
    redis.call('RENAME', SEEN, SEEN_BEFORE)
    redis.call('HSET', META, 'seen', 0)
  end
  return 'null'
end

function operations.forget()
  for hash, sources in pairs(GENERATIONS) do
    for _, source in ipairs(args.sources) do
      for _, entry in ipairs(redis.call('ZRANGEBYLEX', sources, '[' .. source, '(' .. source .. '\255')) do
        local key, kept = entry:sub(#source + 1), {}
        for _, example in ipairs(examples_of(hash, key)) do
          if example[SOURCE] ~= source then table.insert(kept, example) end
        end
        if #kept > 0 then redis.call('HSET', hash, key, cmsgpack.pack(kept)) else redis.call('HDEL', hash, key) end
        redis.call('ZREM', sources, entry)
      end
    end
  end
  return 'null'
end

function operations.size()
  local first = now
  for _, key in ipairs(redis.call('ZREVRANGE', BY_POSTS, 0, 19)) do
    local row = row_of(key)
    if row then first = math.min(first, row[FIRST]) end
  end
  return cjson.encode({redis.call('ZCARD', BY_POSTS), now - first})
end

-- A decided word keeps its row, out of sight, so that undoing the decision brings it back as it was.
function operations.mark()
  for _, key in ipairs(args.keys) do
    local row = row_of(key)
    if row and row[DECIDED] ~= args.decided then
      row[DECIDED] = args.decided
      redis.call('HSET', ROWS, key, cmsgpack.pack(row))
      if args.decided then unrank(key) else rank(key, row) end
    end
  end
  return 'null'
end

local function shown(key, row)
  local recent, earlier = days(counts_now(row))
  local result = {key, row[POSTS], row[CAPITALIZED], recent, earlier, row[FIRST], row[LAST]}
  for _, hash in ipairs({EXAMPLES, EXAMPLES_BEFORE}) do
    for _, example in ipairs(examples_of(hash, key)) do table.insert(result, example[TEXT]) end
  end
  return cjson.encode(result)
end

function operations.row()
  local row = row_of(args.key)
  return row and shown(args.key, row) or 'null'
end

local function passes(row)
  local name_like = 2 * row[CAPITALIZED] > row[POSTS]
  return row[POSTS] >= args.min_posts and row[FIRST] >= args.since
    and (args.case == 'any' or name_like == (args.case == 'capitalized'))
end

-- Walks a ranking from args.start. It gives up after args.effort rows, so that no filter holds Redis for long.
function operations.page()
  local ranking = args.sort == 'growth' and BY_GROWTH or BY_POSTS
  local stop = ranking == BY_POSTS and redis.call('ZCOUNT', ranking, args.min_posts, '+inf') or redis.call('ZCARD', ranking)
  local rows, position, effort = {}, args.start, args.effort
  local find, prefix, search = string.find, args.prefix, args.search
  while position < stop and #rows < args.limit and effort > 0 do
    for _, key in ipairs(redis.call('ZREVRANGE', ranking, position, math.min(position + 1000, stop) - 1)) do
      position = position + 1
      if find(key, search, 1, true) and find(key, prefix, 1, true) == 1
          and find(key, search, find(key, '\t', 1, true) or 1, true) then
        local row = row_of(key)
        effort = effort - 1
        if row and passes(row) then table.insert(rows, shown(key, row)) end
        if #rows == args.limit then break end
      end
    end
  end
  return '[' .. (position < stop and position or 'null') .. ',[' .. table.concat(rows, ',') .. ']]'
end

return operations[ARGV[1]]()
