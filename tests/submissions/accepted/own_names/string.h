struct Text {
  char letters[8];
};
