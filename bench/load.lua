-- wrk script. Arguments: a file whose lines are posted in turn, a pause in ms, and a prefix for idempotency keys or none.
local bodies, prepared, sent, prefix = {}, {}, 0, nil

function init(args)
  local pause = tonumber(args[2])
  if pause > 0 then delay = function() return pause end end
  prefix = args[3]
  for line in io.lines(args[1]) do
    bodies[#bodies + 1] = line
    prepared[#bodies] = wrk.format("POST", nil, nil, line)
  end
end

function request()
  sent = sent + 1
  local at = sent % #bodies + 1
  if not prefix then return prepared[at] end
  wrk.headers["Idempotency-Key"] = prefix .. sent
  return wrk.format("POST", nil, nil, bodies[at])
end

function done(summary, latency)
  local e = summary.errors
  io.write(string.format('{"rate":%f,"p50":%f,"p99":%f,"errors":%d}\n', summary.requests / summary.duration * 1e6,
    latency:percentile(50) / 1000, latency:percentile(99) / 1000, e.connect + e.read + e.write + e.status + e.timeout))
end
