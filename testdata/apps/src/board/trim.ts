// This module is loaded lazily, so esbuild defers zod's initialiser, which ext-apps needs at start-up.

import { z } from 'zod';

export const trim = (text: string) => z.string().trim().parse(text);
