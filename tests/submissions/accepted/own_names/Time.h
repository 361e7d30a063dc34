struct Lap {
  long seconds;
};
