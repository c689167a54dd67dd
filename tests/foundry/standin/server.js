/** The socket to the world. A request's own client hears of it in the same order as everyone else. */

const tickets = new Map();
let socket;
let next = 0;

export const inFlight = () => tickets.size;

/** Resolves to the world, and to a function that starts hearing of changes to it. */
export function join(user, hear) {
  socket = new WebSocket(`ws://${location.host}/socket?user=${user}`);
  const early = [];
  const receive = (message) => {
    const waiting = tickets.get(message.ticket);
    tickets.delete(message.ticket);
    if (message.error) return waiting.reject(new Error(message.error));
    const result = hear(message);
    waiting?.resolve(result);
  };
  let listening = false;
  const listen = () => {
    listening = true;
    for (const message of early) receive(message);
  };
  return new Promise((resolve) => {
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.documents) resolve({ world: message, listen });
      else if (listening) receive(message);
      else early.push(message);
    };
  });
}

export const emit = (request) => socket.send(JSON.stringify(request));

export function ask(request) {
  return new Promise((resolve, reject) => {
    tickets.set(++next, { resolve, reject });
    emit({ ...request, ticket: next });
  });
}
