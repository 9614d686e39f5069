-- The review queue. Each call is atomic, so a batch is counted whole or not at all. Redis serves nobody else
-- meanwhile, so long work is done a part at a time, and the caller comes back for the rest.
-- ARGV: an operation's name, the time, and the operation's arguments as JSON.
--
-- A full Redis refuses a script only if its first write is one that can take memory. So `add` starts with
-- such a write, and the operations that must work in a full Redis start with a removal.

local META, ROWS, BY_POSTS, BY_GROWTH, BY_WORTH, SEEN, SEEN_BEFORE = unpack(KEYS)
local EXAMPLES, EXAMPLES_BEFORE, SOURCES, SOURCES_BEFORE, ORIGINS, DELETED = unpack(KEYS, 8)
-- An example is a text, a digest of its post's id, and a digest of its account's id if that is known.
-- The index SOURCES lists each digest followed by the word's key, so that a deletion's words are one range.
local GENERATIONS = {[EXAMPLES] = SOURCES, [EXAMPLES_BEFORE] = SOURCES_BEFORE}
local now, args = tonumber(ARGV[2]), cjson.decode(ARGV[3])

local FORMAT = 1
local MAX_EXAMPLES, MAX_ORIGINS = 5, 10
local DELETED_SECONDS, MAX_DELETED = 3600, 100000
local PERIOD, PERIODS_A_DAY = 4 * 3600, 6
local SEEN_BITS, SEEN_POSTS = 2 ^ 25, 1000000
local TEXT, POST, ACCOUNT = 1, 2, 3
-- A row's TRAIL tells when all of a rare word's posts are deleted. It lists the word's origins: examples without
-- a text, which don't expire and have the index ORIGINS. One that stands for SEVERAL posts goes with its account.
-- TRACED is how many posts the trail has covered.
local SEVERAL = 1
local POSTS, CAPITALIZED, FIRST, LAST, DECIDED, COUNTS, TRAIL, TRACED = 1, 2, 3, 4, 5, 6, 7, 8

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

-- The `items` of these two are a word's examples or its origins.
local function list(index, key, items)
  for _, item in ipairs(items) do
    for field = POST, #item do redis.call('ZADD', index, 0, item[field] .. key) end
  end
end

local function unlist(index, key, items)
  for _, item in ipairs(items) do
    for field = POST, #item do redis.call('ZREM', index, item[field] .. key) end
  end
end

-- A row that an earlier release wrote has no trail. Its examples tell what can be known.
local function with_trail(key, row)
  if not row or row[TRACED] then return row end
  row[TRAIL] = {}
  for hash in pairs(GENERATIONS) do
    for _, example in ipairs(examples_of(hash, key)) do table.insert(row[TRAIL], {false, example[POST]}) end
  end
  row[TRACED] = #row[TRAIL]
  list(ORIGINS, key, row[TRAIL])
  return row
end

-- Adds a post to a word's trail, if the trail is whole and can hold it.
local function trace(key, row, post, account)
  if row[TRACED] < row[POSTS] then return end
  if #row[TRAIL] < MAX_ORIGINS then
    local origin = {false, post, account}
    table.insert(row[TRAIL], origin)
    list(ORIGINS, key, {origin})
    row[TRACED] = row[TRACED] + 1
    return
  end
  for _, origin in ipairs(row[TRAIL]) do
    if account and origin[ACCOUNT] == account then
      origin[SEVERAL], row[TRACED] = true, row[TRACED] + 1
      return
    end
  end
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
  local row = with_trail(key, row_of(key)) or {0, 0, now, now, false, {}, {}, 0}
  local examples = examples_of(EXAMPLES, key)
  local had = #examples
  row[COUNTS] = counts_now(row)
  row[COUNTS][1], row[LAST] = row[COUNTS][1] + #sightings, math.max(now, row[LAST])
  for _, sighting in ipairs(sightings) do
    trace(key, row, sighting.post, sighting.account)
    row[POSTS] = row[POSTS] + 1
    if sighting[2] then row[CAPITALIZED] = row[CAPITALIZED] + 1 end
    local wanted = args.example_seconds > 0 and #examples < MAX_EXAMPLES
    for _, example in ipairs(examples) do wanted = wanted and example[TEXT] ~= sighting[3] end
    if wanted then
      local example = {sighting[3], sighting.post, sighting.account}
      table.insert(examples, example)
      list(SOURCES, key, {example})
    end
  end
  if row[TRACED] < row[POSTS] then
    unlist(ORIGINS, key, row[TRAIL])
    row[TRAIL] = {}
  end
  redis.call('HSET', ROWS, key, cmsgpack.pack(row))
  if #examples > had then redis.call('HSET', EXAMPLES, key, cmsgpack.pack(examples)) end
  -- Each doubling of a word's posts is worth a day, so a flood of new words pushes out only its own kind.
  redis.call('ZADD', BY_WORTH, math.floor(row[LAST] + 86400 * math.log(row[POSTS]) / math.log(2)), key)
  if not row[DECIDED] then rank(key, row) end
end

local function remove(keys)
  for _, set in ipairs({BY_WORTH, BY_POSTS, BY_GROWTH}) do redis.call('ZREM', set, unpack(keys)) end
  for _, key in ipairs(keys) do
    local row = row_of(key)
    unlist(ORIGINS, key, row and row[TRAIL] or {})
    for hash, sources in pairs(GENERATIONS) do unlist(sources, key, examples_of(hash, key)) end
  end
  for _, hash in ipairs({ROWS, EXAMPLES, EXAMPLES_BEFORE}) do redis.call('HDEL', hash, unpack(keys)) end
end

-- The items that are not from `source`, which is a post or an account. `index` is brought into line.
local function without(source, index, key, items)
  local kept = {}
  for _, item in ipairs(items) do
    local doomed = item[ACCOUNT] == source or (item[POST] == source and item[SEVERAL] ~= true)
    if doomed then unlist(index, key, {item}) else table.insert(kept, item) end
  end
  for _, item in ipairs(kept) do  -- It may share its account's entry with one that went.
    if item[ACCOUNT] then redis.call('ZADD', index, 0, item[ACCOUNT] .. key) end
  end
  return kept
end

local function forget(source, key)
  local row = with_trail(key, row_of(key))
  for hash, sources in pairs(GENERATIONS) do
    local kept = without(source, sources, key, examples_of(hash, key))
    if #kept > 0 then redis.call('HSET', hash, key, cmsgpack.pack(kept)) else redis.call('HDEL', hash, key) end
  end
  if not row then return end
  row[TRAIL] = without(source, ORIGINS, key, row[TRAIL])
  redis.call('HSET', ROWS, key, cmsgpack.pack(row))
  if #row[TRAIL] == 0 and row[TRACED] >= row[POSTS] then remove({key}) end
end

-- Redis may evict an index and keep its examples. No deletion could find those, so they go too.
local function drop_unlisted_examples()
  for hash, sources in pairs(GENERATIONS) do
    local words = redis.call('HLEN', hash)
    if words == 0 or redis.call('ZCARD', sources) < words then redis.call('UNLINK', hash, sources) end
  end
end

local function is_deleted(source) return source and redis.call('ZSCORE', DELETED, source) end

-- Redis 7 can't expire a hash's fields, so examples go into two generations that expire whole.
local function turn_examples_over()
  local left = redis.call('TTL', EXAMPLES)
  if left >= 0 and left < args.example_seconds / 2 then
    redis.call('UNLINK', EXAMPLES_BEFORE, SOURCES_BEFORE)  -- RENAME would free them while everyone waits.
    redis.call('RENAME', EXAMPLES, EXAMPLES_BEFORE)
    redis.call('RENAME', SOURCES, SOURCES_BEFORE)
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
  drop_unlisted_examples()
  turn_examples_over()
  local words, fresh = {}, 0
  for index, post in ipairs(args.posts) do
    local id, account = args.sources[index] or '', args.accounts[index] or nil
    if not (is_deleted(id) or is_deleted(account) or seen_before(post[1])) then
      fresh = fresh + 1
      for _, sighting in ipairs(post[2]) do
        sighting.post, sighting.account = id, account
        words[sighting[1]] = words[sighting[1]] or {}
        table.insert(words[sighting[1]], sighting)
      end
    end
  end
  for key, sightings in pairs(words) do count(key, sightings) end
  limit_examples()
  if redis.call('HINCRBY', META, 'seen', fresh) >= SEEN_POSTS then
    redis.call('RENAME', SEEN, SEEN_BEFORE)
    redis.call('HSET', META, 'seen', 0)
  end
  return 'null'
end

-- Removes up to args.effort of the words worth least, and returns how many over args.keep are left.
function operations.shrink()
  local excess = math.max(0, redis.call('ZCARD', BY_WORTH) - args.keep)
  local step = math.min(excess, args.effort)
  if step > 0 then remove(redis.call('ZRANGE', BY_WORTH, 0, step - 1)) end
  return tostring(excess - step)
end

-- Goes through up to args.effort words, and returns how many of args.sources it has finished.
-- DELETED remembers them for a while, since another worker may still hold their posts.
function operations.forget()
  redis.call('ZREMRANGEBYSCORE', DELETED, '-inf', now - DELETED_SECONDS)
  redis.call('ZREMRANGEBYRANK', DELETED, 0, -MAX_DELETED - 1)
  for _, source in ipairs(args.sources) do redis.call('ZADD', DELETED, now, source) end
  redis.call('EXPIRE', DELETED, DELETED_SECONDS)
  drop_unlisted_examples()
  local effort, finished = args.effort, 0
  for _, source in ipairs(args.sources) do
    for _, index in ipairs({SOURCES, SOURCES_BEFORE, ORIGINS}) do
      local entries = redis.call('ZRANGEBYLEX', index, '[' .. source, '(' .. source .. '\255', 'LIMIT', 0, effort)
      for _, entry in ipairs(entries) do
        forget(source, entry:sub(#source + 1))
        redis.call('ZREM', index, entry)
      end
      effort = effort - #entries
    end
    if effort == 0 then break end
    finished = finished + 1
  end
  return tostring(finished)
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
      unrank(key)
      redis.call('HSET', ROWS, key, cmsgpack.pack(row))
      if not args.decided then rank(key, row) end
    end
  end
  return 'null'
end

local function shown(key, row)
  local recent, earlier = days(counts_now(row))
  local result = {key, row[POSTS], row[CAPITALIZED], recent, earlier, row[FIRST], row[LAST]}
  for _, hash in ipairs({EXAMPLES, EXAMPLES_BEFORE}) do
    for _, example in ipairs(examples_of(hash, key)) do
      -- One that its index has lost may be a deleted post's.
      if redis.call('ZSCORE', GENERATIONS[hash], example[POST] .. key) then table.insert(result, example[TEXT]) end
    end
  end
  return cjson.encode(result)
end

function operations.row()
  local row = row_of(args.key)
  return row and shown(args.key, row) or 'null'
end

local function passes(row)
  local name_like = 2 * row[CAPITALIZED] > row[POSTS]
  return row[FIRST] >= args.since and (args.case == 'any' or name_like == (args.case == 'capitalized'))
end

-- Walks a ranking from args.start. It stops after about args.effort rows; a key whose row isn't read costs less.
function operations.page()
  local ranking = args.sort == 'growth' and BY_GROWTH or BY_POSTS
  local stop = ranking == BY_POSTS and redis.call('ZCOUNT', ranking, args.min_posts, '+inf') or redis.call('ZCARD', ranking)
  local rows, position, effort = {}, args.start, args.effort
  local find, prefix, search = string.find, args.prefix, args.search
  while position < stop and #rows < args.limit and effort > 0 do
    for _, key in ipairs(redis.call('ZREVRANGE', ranking, position, math.min(position + 1000, stop) - 1)) do
      position, effort = position + 1, effort - 0.1
      if find(key, search, 1, true) and find(key, prefix, 1, true) == 1
          and find(key, search, find(key, '\t', 1, true) or 1, true) then
        local wanted = not args.without[key] and (tonumber(redis.call('ZSCORE', BY_POSTS, key)) or 0) >= args.min_posts
        local row = wanted and row_of(key)
        effort = effort - (wanted and 1 or 0.2)
        if row and passes(row) then table.insert(rows, shown(key, row)) end
        if #rows == args.limit then break end
      end
    end
  end
  return '[' .. (position < stop and position or 'null') .. ',[' .. table.concat(rows, ',') .. ']]'
end

return operations[ARGV[1]]()
