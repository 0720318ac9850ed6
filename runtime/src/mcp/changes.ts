// A route says that a list or a resource changed, and each connection hears of it, on every replica.

import type { ServerEvent } from '@modelcontextprotocol/server';
import type { Artifact } from '../artifact/artifact.ts';
import { messageOf } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import { clusterOf } from '../state/cluster.ts';

type Listener = (change: ServerEvent) => void;

export interface Changes {
  /** Gives the way to stop. */
  watch(listener: Listener): () => void;
  announce(change: ServerEvent): void;
}

/** The resources that one connection of the handshake revisions has subscribed to. */
export interface Subscriptions {
  /** Gives false if there are `most` already. */
  add(uri: string, most: number): boolean | Promise<boolean>;
  delete(uri: string): unknown;
  has(uri: string): boolean | Promise<boolean>;
}

export function localSubscriptions(): Subscriptions {
  const uris = new Set<string>();
  return {
    add: (uri, most) => uris.has(uri) || (uris.size < most && Boolean(uris.add(uri))),
    delete: (uri) => uris.delete(uri),
    has: (uri) => uris.has(uri),
  };
}

export function changesOf(artifact: Artifact): Changes {
  const { name } = artifact.entry;
  const topic = `changes ${name}`;
  const listeners = new Set<Listener>();
  const tell: Listener = (change) => {
    for (const listener of listeners) {
      listener(change);
    }
  };
  const warn = (error: unknown) =>
    platform.warn(`${name}: a change did not pass between replicas: ${messageOf(error)}`);
  const cluster = clusterOf(artifact);
  cluster?.then(({ bus }) => bus.subscribe(topic, tell)).catch(warn);
  return {
    watch(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    announce(change) {
      tell(change);
      cluster?.then(({ bus }) => bus.publish(topic, change)).catch(warn);
    },
  };
}
