type Method = (...all: never) => unknown;

type ResultOf<Call> = Call extends (...all: never) => Promise<infer Result> ? Result : never;
type ValueOf<Call> = Extract<ResultOf<Call>, { ok: true; value: unknown }>["value"];
type Rest<All> = All extends [unknown?, ...infer Others] ? Others : never;

/** What a query or mutation of this method throws: an `Error` that is one of the route's failures. */
export type RouteError<Call> = Error & Extract<ResultOf<Call>, { ok: false }>;

type Some<Input> = Input extends object ? Partial<Input> : Input;

type Key = readonly unknown[];

/** TanStack Query infers the type of `error` from this. */
type Retry<Call> = (failures: number, error: RouteError<Call>) => boolean;

interface Paging<Value, Page> {
  initialPageParam: Page;
  getNextPageParam: (last: Value, all: Value[], page: Page) => NoInfer<Page> | null | undefined;
  getPreviousPageParam?: (
    first: Value,
    all: Value[],
    page: Page,
  ) => NoInfer<Page> | null | undefined;
}

export interface MutationRoute<
  Call extends Method,
  Variables = Parameters<Call>[0],
  Options extends unknown[] = Rest<Parameters<Call>>,
> {
  mutationOptions: (...options: Options) => {
    mutationKey: Key;
    mutationFn: (
      variables: undefined extends Variables ? Variables | Nothing : Variables,
    ) => Promise<ValueOf<Call>>;
    retry: Retry<Call>;
  };
}

/** `void`, which unlike `undefined` lets `mutate()` be called with no argument. */
type Nothing = ReturnType<() => void>;

export type UploadRoute<Call extends Method> = MutationRoute<
  Call,
  { input: Parameters<Call>[0]; files: Parameters<Call>[1] },
  Rest<Rest<Parameters<Call>>>
>;

export interface QueryRoute<Call extends Method> extends MutationRoute<Call> {
  /** Matches every query of the route, or those whose input has these fields. */
  key: (input?: Some<Parameters<Call>[0]>) => Key;
  queryOptions: (...all: Parameters<Call>) => {
    queryKey: Key;
    queryFn: (context: { signal: AbortSignal }) => Promise<ValueOf<Call>>;
    retry: Retry<Call>;
  };
  /** `inputOf` gives the input that asks for a page. */
  infiniteOptions: <Page>(
    inputOf: (page: Page) => Parameters<Call>[0],
    paging: Paging<ValueOf<Call>, Page>,
    ...options: Rest<Parameters<Call>>
  ) => Paging<ValueOf<Call>, Page> & {
    queryKey: Key;
    queryFn: (context: { signal: AbortSignal; pageParam: Page }) => Promise<ValueOf<Call>>;
    retry: Retry<Call>;
  };
}

interface Settled {
  ok: boolean;
  value?: unknown;
  code?: string;
  headers?: Headers;
}

interface Settings {
  headers?: object;
}

interface Context {
  signal: AbortSignal;
  pageParam?: unknown;
}

function retryPassing(failures: number, { code = "" }: Settled): boolean {
  return (
    failures < 3 && ["NETWORK_ERROR", "TOO_MANY_REQUESTS", "SERVICE_UNAVAILABLE"].includes(code)
  );
}

/** A call's own headers are part of its key, so that one tenant never sees the data of another. */
function headersKey({ headers }: Settings = {}): unknown[] {
  if (headers === undefined) return [];
  return [Symbol.iterator in headers ? Array.from(headers as Iterable<unknown>) : headers];
}

/** The factories of one route. Its type in `Queries` shows those that suit it. */
function factories(
  api: object,
  root: Key,
  method: string,
  { repeatable = false, upload = false },
): never {
  const run = async (...all: unknown[]): Promise<unknown> => {
    const client = api as Record<string, (...all: unknown[]) => Promise<Settled>>;
    const result = await client[method]?.(...all);
    if (result?.ok) return result.value;
    const error = Object.assign(new Error(`${method} failed: ${String(result?.code)}`), result);
    throw Object.defineProperty(error, "headers", { value: result?.headers });
  };
  const key = (input?: unknown): Key => [...root, method, ...(input === undefined ? [] : [input])];
  const queryKey = (kind: string, input: unknown = {}, options?: Settings): Key => [
    ...key(input),
    kind,
    ...headersKey(options),
  ];
  return {
    key,
    queryOptions: (input: unknown, options?: Settings) => ({
      queryKey: queryKey("query", input, options),
      queryFn: ({ signal }: Context) => run(input, { ...options, signal }),
      retry: retryPassing,
    }),
    infiniteOptions: (
      inputOf: (page: unknown) => unknown,
      paging: Paging<unknown, unknown>,
      options?: Settings,
    ) => ({
      ...paging,
      queryKey: queryKey("infinite", inputOf(paging.initialPageParam), options),
      queryFn: ({ signal, pageParam }: Context) => run(inputOf(pageParam), { ...options, signal }),
      retry: retryPassing,
    }),
    mutationOptions: (options?: Settings) => ({
      mutationKey: key(),
      mutationFn: (variables: { input: unknown; files: unknown }) =>
        upload ? run(variables.input, variables.files, options) : run(variables, options),
      // After a lost reply or a timeout, the work may have been done.
      retry: repeatable ? retryPassing : () => false,
    }),
  } as never;
}

export { factories };
