// What search.go writes to search-index.js.

interface Section {
  page: string;
  heading: string;
  url: string;
  text: string;
}

declare const searchIndex: Section[];
