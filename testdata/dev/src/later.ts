import { edition } from './edition';

export const receipt = (size: unknown) => `${size} of the ${edition} edition`;
