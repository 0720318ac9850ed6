// Recognises the well-formed openings that clients really send. Each check is at least as strict as the
// SDK's schema, so that a message it passes is one that the SDK accepts.

import type { JsonObject } from '../artifact/entry.ts';

export const modernVersion = '2026-07-28';

export const envelopeKeys = {
  protocolVersion: 'io.modelcontextprotocol/protocolVersion',
  clientInfo: 'io.modelcontextprotocol/clientInfo',
  clientCapabilities: 'io.modelcontextprotocol/clientCapabilities',
  serverInfo: 'io.modelcontextprotocol/serverInfo',
} as const;

type Check = (value: unknown) => boolean;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An object with no keys but these, each passing its check, and with the required ones present. */
function shape(checks: Record<string, Check>, ...required: string[]): Check {
  return (value) =>
    isObject(value) &&
    required.every((key) => key in value) &&
    Object.entries(value).every(([key, member]) => Object.hasOwn(checks, key) && checks[key]?.(member));
}

const isString: Check = (value) => typeof value === 'string';
const isBoolean: Check = (value) => typeof value === 'boolean';
const isStrings: Check = (value) => Array.isArray(value) && value.every(isString);
const isSettings: Check = (value) =>
  isObject(value) && Object.values(value).every((one) => isString(one) || isBoolean(one) || isStrings(one));
const isSettingsByName: Check = (value) => isObject(value) && Object.values(value).every(isSettings);

const isClientInfo = shape(
  { name: isString, version: isString, title: isString, description: isString, websiteUrl: isString },
  'name',
  'version',
);

const isCapabilities = shape({
  roots: shape({ listChanged: isBoolean }),
  sampling: shape({ context: isSettings, tools: isSettings }),
  elicitation: shape({ form: shape({ applyDefaults: isBoolean }), url: isSettings }),
  experimental: isSettingsByName,
  extensions: isSettingsByName,
});

export const isInitializeParams = shape(
  { protocolVersion: isString, capabilities: isCapabilities, clientInfo: isClientInfo },
  'protocolVersion',
  'capabilities',
  'clientInfo',
);

const isEnvelope = shape(
  {
    [envelopeKeys.protocolVersion]: (value) => value === modernVersion,
    [envelopeKeys.clientCapabilities]: isCapabilities,
    [envelopeKeys.clientInfo]: isClientInfo,
  },
  envelopeKeys.protocolVersion,
  envelopeKeys.clientCapabilities,
);

export const isModernParams = shape({ _meta: isEnvelope }, '_meta');
