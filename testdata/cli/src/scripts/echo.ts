export default function echo({ argv }: ScriptRouteProps) {
  return { argv };
}
