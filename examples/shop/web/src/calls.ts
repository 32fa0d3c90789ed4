// What every call has in common: a time limit, an end to being wanted, and words for its failure.

import type { CommonFailure } from "../generated/api.js";

/** Makes a call, which gives `NETWORK_ERROR` if it takes too long. */
export type Ask = <Result>(
  call: (signal: AbortSignal) => Promise<Result>,
  seconds?: number,
) => Promise<Result>;

/** Runs `task`. Once it is not `wanted`, it stops at its `await ask(..)`, and so shows nothing. */
export async function whileWanted(
  wanted: AbortSignal,
  task: (ask: Ask) => Promise<void>,
): Promise<void> {
  try {
    await task(async (call, seconds = 10) => {
      const result = await call(AbortSignal.any([wanted, AbortSignal.timeout(seconds * 1000)]));
      wanted.throwIfAborted();
      return result;
    });
  } catch (error) {
    if (error !== wanted.reason) throw error;
  }
}

export function isOutage({ code }: CommonFailure): boolean {
  return code === "NETWORK_ERROR" || code === "SERVICE_UNAVAILABLE";
}

export function describe(failure: CommonFailure): string {
  switch (failure.code) {
    case "UNAUTHORIZED":
      return "Please sign in or create an account first.";
    case "FORBIDDEN":
      return "You may not do that.";
    case "VALIDATION_ERROR":
    case "NOT_FOUND":
    case "CONFLICT":
    case "ROUTE_NOT_FOUND":
      return "This page is out of date. Please reload it.";
    case "TOO_MANY_REQUESTS":
      return "That was too many tries. Please wait a minute.";
    case "NETWORK_ERROR":
    case "SERVICE_UNAVAILABLE":
      return "The shop cannot be reached.";
    case "INTERNAL_ERROR":
      return `Something went wrong on our side. Reference: ${failure.data?.traceId ?? "none"}`;
    case "UNKNOWN_ERROR":
      return "Something went wrong.";
  }
}
