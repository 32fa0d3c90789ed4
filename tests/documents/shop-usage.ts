// Compiles only if the codes under one status can be told apart, each with its own data.

import type { operations } from "./api";

type Conflict = operations["placeOrder"]["responses"][409]["content"]["application/json"];

export function explain(failure: Conflict): string {
  switch (failure.error) {
    case "OUT_OF_STOCK":
      return `only ${failure.data.available.toFixed()} left`;
    case "CONFLICT":
      return failure.data?.message ?? "try again";
  }
}
