// Stands in for `@modelcontextprotocol/server/_shims` in a generated server. The SDK's own would load ajv,
// a third of its start-up, only to check elicited answers.

import type { JsonSchemaValidator, jsonSchemaValidator } from '@modelcontextprotocol/server';
import { describeIssues } from '../schema/issues.ts';
import { validate } from '../schema/validate.ts';

export const process = globalThis.process;

export class DefaultJsonSchemaValidator implements jsonSchemaValidator {
  getValidator<T>(schema: object): JsonSchemaValidator<T> {
    return (value) => {
      const issues = validate(schema, value);
      return issues.length === 0
        ? { valid: true, data: value as T, errorMessage: undefined }
        : { valid: false, data: undefined, errorMessage: describeIssues(issues) };
    };
  }
}
