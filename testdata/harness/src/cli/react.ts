import * as react from 'react';

export default () => ({ hasState: 'useState' in react });
