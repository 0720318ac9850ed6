import { integer, pgTable, text, varchar } from 'drizzle-orm/pg-core';
import { createInsertSchema, createSelectSchema } from 'drizzle-zod';

/** Runs at each start, so every statement must be safe to repeat. */
export const createTables = `
  create table if not exists orders (
    id integer primary key generated always as identity,
    reference varchar(40) not null unique,
    customer varchar(200) not null,
    total_cents integer not null check (total_cents > 0),
    status text not null default 'placed',
    placed_by text
  );`;

export const orders = pgTable('orders', {
  id: integer().primaryKey().generatedAlwaysAsIdentity(),
  reference: varchar({ length: 40 }).notNull().unique(),
  customer: varchar({ length: 200 }).notNull(),
  totalCents: integer('total_cents').notNull(),
  status: text({ enum: ['placed', 'cancelled'] })
    .notNull()
    .default('placed'),
  placedBy: text('placed_by'),
});

export const order = createSelectSchema(orders);

export const newOrder = createInsertSchema(orders, {
  reference: (schema) => schema.min(1).describe('Your own name for the order. No two orders share one.'),
  customer: (schema) => schema.min(1),
  totalCents: (schema) => schema.min(1),
}).pick({ reference: true, customer: true, totalCents: true });
