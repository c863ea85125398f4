package catname;

public interface Threads {}
