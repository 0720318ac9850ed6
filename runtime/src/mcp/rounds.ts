// Asking for input on 2026-07-28, where a server sends no requests. The call ends with its open questions,
// and the client calls again with the answers. Earlier answers travel with it in a signed `requestState`,
// so the server keeps nothing between rounds.

import type { AgentDocument } from '@agent-bundle/runtime';
import {
  createRequestStateCodec,
  type InputRequest,
  type InputRequiredResult,
  inputRequired,
  MissingRequiredClientCapabilityError,
  type RequestStateCodec,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { JsonObject } from '../artifact/entry.ts';
import { errorOf } from '../document/document.ts';
import { RequestError } from '../error/error.ts';
import { platform } from '../platform/platform.ts';
import { canonicalJson } from '../schema/canonical.ts';
import { describeIssues } from '../schema/issues.ts';
import type { Cluster } from '../state/cluster.ts';
import { withheld } from './outage.ts';
import { type Lack, lackOf, type Question } from './questions.ts';

interface RoundState {
  /** The call that the answers were given for. */
  call: string;
  answers: JsonObject;
}

export type RoundsCodec = Pick<RequestStateCodec<RoundState>, 'mint' | 'verify'>;

const stateLifeSeconds = 60 * 60;

/** Replicas that share a store, or `ROUTEC_REQUEST_STATE_KEY`, accept each other's state. */
export function roundsCodec(cluster?: Promise<Cluster>): RoundsCodec {
  let codec: Promise<RoundsCodec> | undefined;
  // Made on first use: it loads Web Crypto, which most calls never need.
  const made = () => {
    codec ??= newCodec(cluster).catch((error) => {
      codec = undefined;
      throw error;
    });
    return codec;
  };
  return {
    mint: async (state, ctx) => (await made()).mint(state, ctx),
    verify: async (state, ctx) => (await made()).verify(state, ctx),
  };
}

async function newCodec(cluster?: Promise<Cluster>): Promise<RoundsCodec> {
  const secret =
    platform.variable('ROUTEC_REQUEST_STATE_KEY') ||
    (await (await cluster)?.secret('rounds').catch(withheld));
  return createRequestStateCodec<RoundState>({
    key: secret ? await platform.sha256(secret) : crypto.getRandomValues(new Uint8Array(32)),
    ttlSeconds: stateLifeSeconds,
    bind: (ctx) => ctx.http?.authInfo?.clientId ?? '',
  });
}

/** One run of a route, with the answers known so far. */
export class Round {
  readonly #ctx: ServerContext;
  readonly #call: object;
  readonly #used = new Map<string, unknown>();
  readonly #open = new Map<string, InputRequest>();
  /** What was wrong with the answers to the questions that are put again. */
  readonly #refused = new Map<string, string>();
  #lack: Lack | undefined;

  constructor(ctx: ServerContext, call: object) {
    this.#ctx = ctx;
    this.#call = call;
  }

  /** Gives the answer if the client has sent a valid one. Otherwise it notes the question and rejects. */
  async ask({ key, request, read }: Question, declared: JsonObject): Promise<unknown> {
    const sent = answerIn(this.#ctx.mcpReq.inputResponses ?? {}, key);
    // Saved before it is checked, as another question of the same route may end the round during the check.
    this.#used.set(key, sent);
    const earlier = this.#state() && answerIn(await this.#earlierAnswers(), key);
    const response = earlier === undefined ? sent : earlier;
    const checked = response === undefined ? undefined : await read(response);
    if (!checked || checked.issues) {
      const lack = lackOf(request, declared);
      if (lack) {
        this.#lack = lack;
        throw new RequestError('client-unavailable', lack.message);
      }
      this.#open.set(key, request);
      if (checked) {
        this.#refused.set(key, describeIssues(checked.issues));
      }
      throw new RequestError('input-required', 'The route is waiting for input from the client.');
    }
    return checked.value;
  }

  /** True even when the route caught the rejection: it went on without an answer that it asked for. */
  isWaiting(): boolean {
    return this.#open.size > 0;
  }

  /** Drops the questions, so that the call ends with its document. */
  abandon(): void {
    this.#open.clear();
  }

  /** If the route failed because the client lacks a capability, throws the protocol's own error for that. */
  throwIfUnanswerable(document: AgentDocument): void {
    if (this.#lack && errorOf(document)?.code === 'client-unavailable') {
      const { requiredCapabilities, message } = this.#lack;
      throw new MissingRequiredClientCapabilityError({ requiredCapabilities }, message);
    }
  }

  async inputRequired(codec: RoundsCodec): Promise<InputRequiredResult> {
    const answers = Object.fromEntries(
      [...this.#used, ...Object.entries(await this.#earlierAnswers())].filter(
        ([key]) => !this.#open.has(key),
      ),
    );
    const requestState = await codec.mint({ call: await this.#digest(), answers }, this.#ctx);
    const result = inputRequired({ inputRequests: Object.fromEntries(this.#open), requestState });
    const _meta = { 'routec/refused': Object.fromEntries(this.#refused) };
    return this.#refused.size > 0 ? { ...result, _meta } : result;
  }

  #state(): RoundState | undefined {
    return this.#ctx.mcpReq.requestState<RoundState>();
  }

  async #earlierAnswers(): Promise<JsonObject> {
    const state = this.#state();
    return state && state.call === (await this.#digest()) ? state.answers : {};
  }

  async #digest(): Promise<string> {
    return platform.encode(await platform.sha256(canonicalJson(this.#call)), 'base64url');
  }
}

function answerIn(answers: JsonObject, key: string): unknown {
  return Object.hasOwn(answers, key) ? answers[key] : undefined;
}
