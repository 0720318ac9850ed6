export const config = {
  csp: { connectDomains: ['https://books.example'] },
  _meta: { ui: { prefersBorder: true } },
} satisfies AppConfig;

document.body.append('the panel');
