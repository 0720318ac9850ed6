// Folds a column of names, such as paths or route ids, into few enough boxes to take in.

export interface Box {
  label: string;
  /** One name, or several that are folded together. */
  members: string[];
}

const mostBoxes = 40;

const byName = new Intl.Collator('en', { numeric: true }).compare;

/** Groups names into boxes. Folders are opened, the smallest first, while the column has room. */
export function fold(names: Iterable<string>): Box[] {
  const sorted = [...names].sort(byName);
  const folders = split(sorted);
  if (folders.length > mostBoxes) {
    return ranges(folders);
  }
  const withInside = (members: string[]) => ({ members, inside: split(members) });
  const boxes = folders.map(withInside);
  for (;;) {
    const [next] = boxes
      .filter(({ members }) => members.length > 1)
      .sort((a, b) => a.inside.length - b.inside.length);
    if (!next || boxes.length - 1 + next.inside.length > mostBoxes) {
      return boxes.map(({ members }) => boxOf(members, `${folderOf(members)}…`));
    }
    boxes.splice(boxes.indexOf(next), 1, ...next.inside.map(withInside));
  }
}

function boxOf(members: string[], label: string): Box {
  return { members, label: members.length === 1 ? (members[0] ?? '') : label };
}

/** The longest start that the names share, up to a `/` or the `:` of a route's id. */
function folderOf(names: string[]): string {
  let folder = names[0]?.replace(/[^/:]*$/, '') ?? '';
  for (const name of names) {
    while (!name.startsWith(folder)) {
      folder = folder.slice(0, -1).replace(/[^/:]*$/, '');
    }
  }
  return folder;
}

/** The next file or folder of a name, after a folder that it is in. */
function stepOf(name: string, folder: string): string {
  return name.slice(folder.length).match(/^[^/:]*[/:]?/)?.[0] ?? '';
}

/** Groups names by the first segment in which they differ. */
function split(names: string[]): string[][] {
  const folder = folderOf(names);
  const groups = new Map<string, string[]>();
  for (const name of names) {
    const step = stepOf(name, folder);
    const group = groups.get(step) ?? [];
    group.push(name);
    groups.set(step, group);
  }
  return [...groups.values()];
}

/** One folder may hold more than a column can. Its boxes then run from one name to another, as an index does. */
function ranges(groups: string[][]): Box[] {
  const size = Math.ceil(Math.max(Math.sqrt(groups.length), groups.length / mostBoxes));
  const folder = folderOf(groups.flat());
  return Array.from({ length: Math.ceil(groups.length / size) }, (_, index) => {
    const members = groups.slice(index * size, (index + 1) * size).flat();
    const [first, last] = [members[0], members.at(-1)].map((name = '') => stepOf(name, folder));
    return boxOf(members, first === last ? `${folder}${first}…` : `${folder}${first} to ${last}`);
  });
}
