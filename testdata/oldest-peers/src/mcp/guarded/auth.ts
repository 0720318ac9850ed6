import { oauth } from 'agent-bundle/oauth';

export default oauth({ issuer: process.env.ISSUER ?? '', audience: 'https://shop.example/mcp' });
