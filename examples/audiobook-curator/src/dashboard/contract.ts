// All that the model may see and do in the dashboard. The compiler copies it into contract.json.

import {
  actionContract,
  defineAgentComponentContract,
  fromJsonSchema,
  observationContract,
} from 'agent-bundle/app';

const order = {
  type: 'object',
  properties: {
    column: { enum: ['title', 'author', 'files', 'length'] },
    direction: { enum: ['ascending', 'descending'] },
  },
  required: ['column', 'direction'],
  additionalProperties: false,
} as const;

const filters = {
  type: 'object',
  properties: {
    title: { type: 'string', description: 'Part of the title. Case and accents are ignored.' },
    author: { type: 'string', description: "Part of the author's name. Case and accents are ignored." },
    minHours: { type: 'number', minimum: 0, description: 'The shortest running time, in hours.' },
    maxHours: { type: 'number', minimum: 0, description: 'The longest running time, in hours.' },
  },
  additionalProperties: false,
} as const;

const book = {
  type: 'object',
  properties: {
    title: { type: 'string' },
    author: { type: 'string' },
    folder: { type: 'string' },
    files: { type: 'integer' },
    seconds: { type: 'number' },
  },
  required: ['title', 'folder', 'files', 'seconds'],
  additionalProperties: false,
} as const;

export const libraryTable = defineAgentComponentContract({
  type: 'library.table',
  description: 'The table of the books in the library.',
  observations: {
    read: observationContract({
      description: 'Read the books that the table shows now, with its order, filters and page.',
      output: fromJsonSchema({
        type: 'object',
        properties: {
          books: { type: 'array', items: book },
          matching: { type: 'integer', description: 'The books that pass the filters, on all pages.' },
          total: { type: 'integer', description: 'The books in the library.' },
          unreadable: {
            type: 'array',
            items: { type: 'string' },
            description: 'The files that could not be read.',
          },
          page: { type: 'integer' },
          pages: { type: 'integer' },
          order,
          filters,
        },
        required: ['books', 'matching', 'total', 'unreadable', 'page', 'pages', 'order', 'filters'],
        additionalProperties: false,
      }),
    }),
  },
  actions: {
    sort: actionContract({
      description: 'Sort the table of books by one column.',
      effect: 'local-state',
      input: fromJsonSchema(order),
    }),
    filter: actionContract({
      description: 'Replace the filters of the table of books. Give none to show every book.',
      effect: 'local-state',
      input: fromJsonSchema(filters),
    }),
    open: actionContract({
      description: 'Open a book on this page of the table, to show its files and chapters.',
      effect: 'server-query',
      input: fromJsonSchema({
        type: 'object',
        properties: {
          title: { type: 'string' },
          folder: { type: 'string', description: 'Needed only if several books have the title.' },
          author: { type: 'string', description: 'Needed only if several in the folder have the title.' },
        },
        required: ['title'],
        additionalProperties: false,
      }),
    }),
    turn: actionContract({
      description: 'Show another page of the table of books.',
      effect: 'local-state',
      input: fromJsonSchema({
        type: 'object',
        properties: { page: { type: 'integer', minimum: 1 } },
        required: ['page'],
        additionalProperties: false,
      }),
    }),
  },
});

const file = {
  type: 'object',
  properties: {
    path: { type: 'string' },
    title: { type: 'string' },
    seconds: { type: 'number' },
    chapters: {
      type: 'array',
      items: {
        type: 'object',
        properties: { title: { type: 'string' }, start: { type: 'number', description: 'In seconds.' } },
        required: ['title', 'start'],
        additionalProperties: false,
      },
    },
  },
  required: ['path', 'seconds'],
  additionalProperties: false,
} as const;

export const openBook = defineAgentComponentContract({
  type: 'library.book',
  description: 'The book that is open in the table.',
  observations: {
    read: observationContract({
      description: 'Read the files and chapters of the open book.',
      output: fromJsonSchema({
        type: 'object',
        properties: { title: { type: 'string' }, files: { type: 'array', items: file } },
        required: ['title', 'files'],
        additionalProperties: false,
      }),
    }),
  },
  actions: {
    close: actionContract({
      description: 'Close the open book.',
      effect: 'local-state',
      input: fromJsonSchema({ type: 'object', additionalProperties: false }),
    }),
    convert: actionContract({
      description: 'Write an M4B copy of one file of the open book, beside that file.',
      effect: 'server-mutation',
      confirmation: 'required',
      input: fromJsonSchema({
        type: 'object',
        properties: {
          path: { type: 'string', description: 'The path of the file, as reading the book gives it.' },
        },
        required: ['path'],
        additionalProperties: false,
      }),
    }),
  },
});
