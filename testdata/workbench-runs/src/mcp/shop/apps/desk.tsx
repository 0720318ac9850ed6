import { callTool, host, useToolCall } from 'agent-bundle/app';
import { useState } from 'react';

export default function Desk() {
  const call = useToolCall();
  const [receipt, setReceipt] = useState<unknown>();
  const [rows, setRows] = useState<number[]>([]);
  const [isFull, setFull] = useState(false);
  return (
    <main style={{ minHeight: isFull ? '100vh' : 200 }}>
      <p>Desk one, call {call.status}</p>
      <p>{JSON.stringify(receipt)}</p>
      <button type="button" onClick={() => callTool('tool:shop/order', {}).then(setReceipt)}>
        Order
      </button>
      <button type="button" onClick={() => host.sendMessage('One tea, please')}>
        Message
      </button>
      <button type="button" onClick={() => host.openLink('https://tea.example/')}>
        Link
      </button>
      <button type="button" onClick={() => setRows([...rows, rows.length])}>
        Row
      </button>
      <button type="button" onClick={() => setFull(true)}>
        Fill
      </button>
      <form onSubmit={() => setReceipt('submitted')}>
        <button type="submit">Submit</button>
      </form>
      {rows.map((row) => (
        <div key={row} style={{ height: 200 }} />
      ))}
    </main>
  );
}
