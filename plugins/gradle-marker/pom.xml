<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>heddle</groupId>
    <artifactId>heddle-plugins</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>heddle.gradle.plugin</artifactId>
  <packaging>pom</packaging>
  <description>Leads Gradle from the id heddle to its plugin</description>

  <dependencies>
    <dependency>
      <groupId>heddle</groupId>
      <artifactId>heddle-gradle-plugin</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
