export const byId = (id) => document.getElementById(id);

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export const isVideo = (file) => /\.(mp4|webm)$/.test(file);

/** What index.py wrote: each figure's details by its name, and the text of the input files. */
export const written = JSON.parse(byId("data").textContent);
