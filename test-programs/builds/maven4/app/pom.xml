<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.1.0">
  <modelVersion>4.1.0</modelVersion>
  <parent/>
  <artifactId>app</artifactId>
  <dependencies>
    <dependency>
      <groupId>audit</groupId>
      <artifactId>core</artifactId>
    </dependency>
  </dependencies>
</project>
