import { notFound } from "next/navigation";
import { isProblem } from "@/lib/contracts/problem";

/** For a page whose input is its address: what a service cannot find or parse is the not-found page. */
export function orNotFound<Value>(reading: Promise<Value>): Promise<Value> {
  return reading.catch((error: unknown) => {
    if (isProblem(error) && (error.code === "not_found" || error.code === "invalid_request")) notFound();
    throw error;
  });
}
