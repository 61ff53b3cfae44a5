import { useMemo } from "react";

/** A refreshed page sends equal data anew. This keeps the first copy, so that nothing is worked out again. */
export function useSteady<Value>(value: Value): Value {
  const json = useMemo(() => JSON.stringify(value), [value]);
  return useMemo(() => JSON.parse(json) as Value, [json]);
}
