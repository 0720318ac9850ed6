export const config = { description: 'Data by id.', uriTemplate: 'test://template/{id}/data' };

export default function route({ input }: ResourceRouteProps) {
  return { id: input.id, templateTest: true, data: `Data for ID: ${input.id}` };
}
