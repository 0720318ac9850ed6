export { answerQuestion, observeEvent } from '../lineage/live.ts';
