export interface BookName {
  folder: string;
  title: string;
  author?: string;
}

/** Two books differ if their folders, titles or authors do. The server and the dashboard both go by this. */
export function keyOf({ folder, title, author }: BookName): string {
  return JSON.stringify([folder, title, author]);
}
