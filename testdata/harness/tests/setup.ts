process.env.TEA = '9';
