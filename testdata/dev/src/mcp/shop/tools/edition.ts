import { edition } from '../../../edition';

export default () => edition;
