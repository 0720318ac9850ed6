document.body.textContent = 'The counter is open.';
