// zod tries eval when its first object schema is made, and a strict CSP reports that as a violation. ext-apps
// turns this off only after it has made its own schemas, so this module must run before ext-apps loads.

Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
