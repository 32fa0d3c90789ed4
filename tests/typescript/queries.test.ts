// The option factories, in a real `QueryClient`.

import assert from "node:assert/strict";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { after, test } from "node:test";
import {
  InfiniteQueryObserver,
  MutationObserver,
  QueryClient,
  QueryObserver,
} from "@tanstack/query-core";
import { createQueries } from "./generated/office-queries.js";
import type { Queries } from "./generated/office-queries.js";
import { ApiClient } from "./generated/office.js";
import { replying, serve } from "./support/fake.js";
import { startGallery } from "./support/server.js";

const gallery = await startGallery();
after(gallery.stop);
const headers = { authorization: "Bearer ann" };
const queries = createQueries(new ApiClient({ baseUrl: `${gallery.origin}/office`, headers }));

function newCache(): QueryClient {
  const options = { retryDelay: 0, gcTime: Infinity };
  return new QueryClient({
    defaultOptions: { queries: { ...options, staleTime: Infinity }, mutations: options },
  });
}

async function create(cache: QueryClient, name: string): Promise<number> {
  return (
    await new MutationObserver(cache, queries.createProject.mutationOptions()).mutate({ name })
  ).id;
}

test("a query is cached until its key is invalidated", async () => {
  const cache = newCache();
  const id = await create(cache, "Old");
  const name = async (): Promise<string> =>
    (await cache.query(queries.getProject.queryOptions({ id }))).name;
  assert.equal(await name(), "Old");
  await new MutationObserver(cache, queries.renameProject.mutationOptions()).mutate({
    id,
    name: "New",
  });
  assert.equal(await name(), "Old");
  await cache.invalidateQueries({ queryKey: queries.getProject.key({ id }) });
  assert.equal(await name(), "New");
});

test("keys match one input, one route or the whole API", async () => {
  const cache = newCache();
  for (const text of ["a", "b"]) await cache.query(queries.listProjects.queryOptions({ text }));
  const asBob = { headers: new Headers({ authorization: "Bearer bob" }) };
  assert.equal((await cache.query(queries.whoAmI.queryOptions())).name, "ann");
  assert.equal((await cache.query(queries.whoAmI.queryOptions({}, asBob))).name, "bob");
  cache.setQueryData(["another API"], 1);
  const keys = [queries.listProjects.key({ text: "a" }), queries.listProjects.key(), queries.$key];
  assert.deepEqual(
    keys.map((queryKey) => cache.getQueriesData({ queryKey }).length),
    [1, 2, 4],
  );
});

test("an infinite query asks for page after page", async () => {
  const cache = newCache();
  const ids = [await create(cache, "First"), await create(cache, "Second")];
  const options = queries.listProjects.infiniteOptions((id: number) => ({ ids: [id] }), {
    initialPageParam: ids[0] ?? 0,
    getNextPageParam: (_last, all) => ids[all.length],
  });
  const observer = new InfiniteQueryObserver(cache, options);
  await observer.refetch();
  const { data, hasNextPage } = await observer.fetchNextPage();
  assert.deepEqual(
    [data?.pages.flat().map(({ name }) => name), hasNextPage],
    [["First", "Second"], false],
  );
});

test("the error is the route's whole union, with no guard", async () => {
  const observer = new QueryObserver(
    newCache(),
    queries.export.queryOptions({ name: "secret", text: "" }),
  );
  const { error, failureCount } = await observer.refetch();
  assert.ok(error);
  switch (error.code) {
    case "CLASSIFIED":
      assert.deepEqual(
        [error.status, error.message, failureCount],
        [403, "export failed: CLASSIFIED", 1],
      );
      break;
    case "VALIDATION_ERROR":
    case "UNAUTHORIZED":
    case "FORBIDDEN":
    case "NOT_FOUND":
    case "ROUTE_NOT_FOUND":
    case "CONFLICT":
    case "TOO_MANY_REQUESTS":
    case "INTERNAL_ERROR":
    case "SERVICE_UNAVAILABLE":
    case "NETWORK_ERROR":
    case "UNKNOWN_ERROR":
      throw error;
    default:
      error satisfies never;
  }
});

test("only what can pass is tried again, and a mutation only if it is safe to repeat", async () => {
  const tries = async (
    status: number,
    run: (queries: Queries) => Promise<unknown>,
  ): Promise<number> => {
    // No response has the status 0, so that one makes `fetch` throw.
    const fake = replying("", status);
    await assert.rejects(run(createQueries(new ApiClient(fake))));
    return fake.requests.length;
  };
  const cache = newCache();
  for (const [status, expected] of [
    [0, 4],
    [429, 4],
    [503, 4],
    [404, 1],
    [500, 1],
  ] as const) {
    assert.equal(await tries(status, ({ whoAmI }) => cache.query(whoAmI.queryOptions())), expected);
    assert.equal(
      await tries(status, ({ signOut }) =>
        new MutationObserver(cache, signOut.mutationOptions()).mutate(),
      ),
      expected,
    );
    assert.equal(
      await tries(status, ({ dawdle }) =>
        new MutationObserver(cache, dawdle.mutationOptions()).mutate(),
      ),
      1,
    );
  }
});

test("cancelling a query hangs up", async (context) => {
  let arrive: (response: ServerResponse) => void;
  const arrived = new Promise<ServerResponse>((resolve) => (arrive = resolve));
  const baseUrl = await serve(context, (_request, response) => {
    arrive(response);
  });
  const [cache, { whoAmI }] = [newCache(), createQueries(new ApiClient({ baseUrl }))];
  const fetching = assert.rejects(cache.query(whoAmI.queryOptions()));
  const closed = once(await arrived, "close");
  await cache.cancelQueries({ queryKey: whoAmI.key() });
  await Promise.all([closed, fetching]);
  assert.equal(cache.isFetching(), 0);
});

test("a mutation takes files, and a route's headers", async () => {
  const cache = newCache();
  const upload = new MutationObserver(cache, queries.attach.mutationOptions());
  assert.equal(
    (await upload.mutate({ input: {}, files: { scan: new Blob(["abc"]) } })).scan.size,
    3,
  );
  const own = queries.tenant.mutationOptions({ headers: { "x-tenant": 4 } });
  assert.deepEqual(await new MutationObserver(cache, own).mutate(), { "x-tenant": 4 });
  // @ts-expect-error: nothing gives the tenant
  await assert.rejects(new MutationObserver(cache, queries.tenant.mutationOptions()).mutate());
});
