// Real servers, built by cargo.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { binary } from "./tool.js";

export interface Server {
  origin: string;
  baseUrl: string;
  stop: () => void;
}

/** Starts the gallery, which prints its base URL and serves until its input is closed. */
export async function startGallery(settings: Record<string, string> = {}): Promise<Server> {
  const path = binary("gallery", "CALLSPEC_GALLERY_BIN");
  const child = spawn(path, {
    env: { ...process.env, ...settings },
    stdio: ["pipe", "pipe", "inherit"],
  });
  await once(child, "spawn");
  for await (const baseUrl of createInterface(child.stdout)) {
    return { origin: new URL(baseUrl).origin, baseUrl, stop: () => child.stdin.end() };
  }
  throw new Error(`${path} ended before it gave its URL`);
}
