// Talks to the service, with the team's token.
/* exported ask, askForText, download, showBoard */
/* global moment, state, setToken */

const inLocalTime = text => text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, moment);

// A failure has a sentence for the reader, and HTTP's `status` if there was an answer.
async function request(path, options = {}) {
  const {token} = state;
  const response = await fetch(path, {...options, headers: token ? {Authorization: `Bearer ${token}`} : {}})
    .catch(() => { throw new Error("The service does not answer."); });
  if (response.ok) return response;
  const {detail = `The server answered with status ${response.status}.`} = await response.json().catch(() => ({}));
  if (response.status === 401 && token && token === state.token) setToken(null);
  throw Object.assign(new Error(inLocalTime(detail)), {status: response.status});
}

const ask = async (route, options) => (await request(`api/v1/${route}`, options)).json();
const askForText = async route => (await request(`api/v1/${route}`)).text();

// A plain link would not carry the token.
async function download(route, name) {
  const address = URL.createObjectURL(await (await request(`api/v1/${route}`)).blob());
  Object.assign(document.createElement("a"), {href: address, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

// The board's page as this token may see it, in this page's place.
async function showBoard() {
  const page = await (await request("board")).text();
  document.open();
  document.write(page);
  document.close();
}
