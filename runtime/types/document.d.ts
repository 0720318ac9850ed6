// Results: the Agent components and the document that they decode into.

declare module '@agent-bundle/runtime' {
  export interface AgentProgress {
    completed: number;
    total?: number;
    message?: string;
  }

  /** One piece of a result. `data` and `blob` are base64. */
  export type AgentNode =
    | { kind: 'text' | 'markdown' | 'context'; text: string }
    | { kind: 'json'; value: unknown }
    | { kind: 'image' | 'audio'; data: string; mimeType: string }
    | { kind: 'binary'; data: string }
    | { kind: 'resource'; uri: string; name: string; mimeType?: string; text?: string; blob?: string }
    | ({ kind: 'progress' } & AgentProgress)
    | { kind: 'error'; code: string; message: string };

  /** What a request gives, on every surface. It is plain JSON. */
  export interface AgentDocument<Value = unknown> {
    version: 1;
    /** `error` when one of the nodes is an error. */
    status: 'success' | 'error';
    root: { kind: 'result'; children: AgentNode[]; metadata?: Record<string, unknown> };
    value?: Value;
  }

  /** A React element, spelled out so that a project with no JSX needs no React types. */
  export interface AgentElement {
    type: string;
    props: unknown;
    key: string | null;
  }

  type AgentComponent<Props> = (props: Props) => AgentElement;

  export interface AgentComponents {
    /** The structured value and the metadata of a result. */
    Result: AgentComponent<{ value?: unknown; metadata?: Record<string, unknown>; children?: unknown }>;
    Text: AgentComponent<{ children?: unknown }>;
    Markdown: AgentComponent<{ children?: unknown }>;
    /** Text for the model. In an event route, the host adds it to the model's context. */
    Context: AgentComponent<{ children?: unknown }>;
    Json: AgentComponent<{ value: unknown }>;
    /** `data` is bytes or base64. */
    Image: AgentComponent<{ data: string | Uint8Array; mimeType: string }>;
    /** `data` is bytes or base64. */
    Audio: AgentComponent<{ data: string | Uint8Array; mimeType: string }>;
    /** A link, or an embedded resource when it has `text` or `blob`. */
    Resource: AgentComponent<{
      uri: string;
      name: string;
      mimeType?: string;
      text?: string;
      blob?: string | Uint8Array;
    }>;
    /** As a Suspense fallback, reports progress while the children are pending. */
    Progress: AgentComponent<AgentProgress>;
    /** Marks the result as failed. */
    Error: AgentComponent<{ code: string; children?: unknown }>;
  }

  export const Agent: AgentComponents;
}
