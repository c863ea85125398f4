package org.apache.maven.eventspy;

import java.util.Map;

/** Stands in for Maven's interface while the extension is compiled, and is not shipped. */
public interface EventSpy {
    interface Context {
        Map<String, Object> getData();
    }

    void init(Context context) throws Exception;

    void onEvent(Object event) throws Exception;

    void close() throws Exception;
}
